#include "follow/graphics.h"

#include "model/runtime/graphics.h"

#define BUFFER "its buffer"

enum { MOST_INFOS = 64 };

/* Of VkDescriptorType and VkBufferUsageFlagBits. */
enum { DESCRIPTOR_UNIFORM = 6, DESCRIPTOR_STORAGE = 7, DESCRIPTOR_UNIFORM_DYNAMIC = 8, DESCRIPTOR_STORAGE_DYNAMIC = 9 };
enum { USAGE_UNIFORM = 0x10, USAGE_STORAGE = 0x20, USAGE_INDEX = 0x40, USAGE_VERTEX = 0x80, USAGE_ADDRESS = 0x20000 };

/* A member that was never set is 0, as `= {}` leaves it. */
static int64_t number_or_zero(const Walker *walker, const Value *value)
{
    return value ? constant_of(walker, value) : 0;
}

static int64_t member_number(Walker *walker, Place *object, const char *name)
{
    return number_or_zero(walker, member_value(walker, object, name));
}

/* Sets the place that a report gives: where the host wrote a number of the description. */
static void add_described(Walker *walker, const Invoked *call, Upload upload, const Value *written)
{
    if (written && written->node && written->node->location.file)
        upload.location = written->node->location;
    upload_add(walker, call, upload, written);
}

/* The first of these members that is set, or NULL. The names are those of Vulkan, SDL_GPU and WebGPU. */
static const Value *any_member(Walker *walker, Place *object, const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    const Value *value = NULL;
    for (char **name = each; *name && !value; name++)
        value = member_value(walker, object, *name);
    return value;
}

static VertexFormat format_of(const Walker *walker, const Value *format)
{
    const char *name = value_is_one(format, VALUE_NUMBER) && format->node ? format->node->text : NULL;
    return text_matches(name, "\\A(SDL_|WGPU)") ? vertex_format_named(name)
                                                : vertex_format_of_vulkan(constant_of(walker, format));
}

/* `stride` is that of the layout which lists it, or NULL if the attribute names its buffer by a number. */
static void describe_attribute(Walker *walker, const Invoked *call, Place *object, Objects objects, const Value *stride)
{
    Upload upload = upload_new(GRAPHICS_VULKAN, STEP_ATTRIBUTE, UPLOAD_VERTICES);
    const Value *offset = member_value(walker, object, "offset");
    upload.objects = objects;
    upload.offset = number_or_zero(walker, offset);
    upload.stride = constant_of(walker, stride);
    upload.type = type_measured(offset) ? type_measured(offset) : type_measured(stride);
    upload.is_whole = true;
    upload.binding = number_or_zero(walker, any_member(walker, object, "location shaderLocation"));
    if (!stride)
        upload.buffer = number_or_zero(walker, any_member(walker, object, "binding buffer_slot"));
    upload.format = format_of(walker, member_value(walker, object, "format"));
    add_described(walker, call, upload, offset);
}

static void describe_struct(Walker *walker, const Invoked *call, Place *object, Objects objects)
{
    Upload upload = upload_new(GRAPHICS_VULKAN, STEP_BIND, UPLOAD_VERTICES);
    const Value *offset = member_value(walker, object, "offset"), *size = member_value(walker, object, "size");
    const Value *stride = any_member(walker, object, "stride pitch");
    upload.objects = objects;
    upload.offset = number_or_zero(walker, offset);
    upload.type = type_measured(offset);
    upload.is_whole = true;
    if (member_value(walker, object, "format") && any_member(walker, object, "location binding buffer_slot")) {
        describe_attribute(walker, call, object, objects, NULL);
    } else if (member_value(walker, object, "arrayStride")) {
        g_auto(Reached) listed = reached_new();
        reach_from(walker, &listed, member_value(walker, object, "attributes"));
        FOR_EACH (Place, attribute, listed.structs)
            if (member_value(walker, attribute, "format"))
                describe_attribute(walker, call, attribute, objects, member_value(walker, object, "arrayStride"));
    } else if (stride) {
        upload.buffer = number_or_zero(walker, any_member(walker, object, "binding slot"));
        upload.stride = constant_of(walker, stride);
        upload.type = type_measured(stride);
        add_described(walker, call, upload, stride);
    } else if (size && member_value(walker, object, "stageFlags")) {
        upload.step = STEP_RANGE;
        upload.kind = UPLOAD_PUSH_CONSTANT;
        upload.size = constant_of(walker, size);
        upload.type = type_measured(size);
        upload.stages = (unsigned)MAX(member_number(walker, object, "stageFlags"), 0);
        add_described(walker, call, upload, size);
    } else if (size && member_value(walker, object, "constantID")) {
        upload.step = STEP_CONSTANT;
        upload.kind = UPLOAD_ELSEWHERE;
        upload.binding = member_number(walker, object, "constantID");
        upload.size = constant_of(walker, size);
        add_described(walker, call, upload, upload.type ? offset : size);
    }
}

static void describe_reached(Walker *walker, const Invoked *call, const Reached *reached)
{
    if (!reached->structs->len)
        return;
    Objects objects = objects_of(walker, object_new(walker, call));
    unsigned known = walker->result.facts->len;
    FOR_EACH (Place, object, reached->structs)
        describe_struct(walker, call, object, objects);
    if (walker->result.facts->len > known)
        upload_uses(walker, call, GRAPHICS_VULKAN, objects, reached->shaders);
}

void describe_arguments(Walker *walker, const Invoked *call)
{
    g_auto(Reached) reached = reached_new();
    for (unsigned i = call->node->traits & (TRAIT_METHOD | TRAIT_CONSTRUCTOR) ? 2 : 1; i <= call->values->len; i++)
        reach_from(walker, &reached, given(call, (int)i));
    describe_reached(walker, call, &reached);
}

static const Value *create_module(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *info = given(call, function->value);
    g_auto(Reached) reached = reached_new();
    const Value *code = load(walker, member_of(walker, targets_of(walker, info), function->details, NULL));
    const Value *module = object_new(walker, call);
    reach_from(walker, &reached, code);
    if (value_is_one(code, VALUE_ADDRESS) && place_is_element(code->place) &&
        code->place->parent->parent == walker->globals)
        strings_add(reached.shaders, code->place->parent->name, NULL);
    reach_shaders_around(walker, &reached);
    object_add_shaders(walker, module, reached.shaders);
    return module;
}

/* A function that is given some shaders and makes a layout makes it for those. */
static const Value *create_layout(Walker *walker, const Invoked *call, const Value *info)
{
    g_auto(Reached) ranges = reached_new();
    g_auto(Reached) around = reached_new();
    const Value *layout = object_new(walker, call);
    reach_from(walker, &ranges, info);
    FOR_EACH (Place, object, ranges.structs)
        describe_struct(walker, call, object, objects_of(walker, layout));
    reach_shaders_around(walker, &around);
    upload_uses(walker, call, GRAPHICS_VULKAN, objects_of(walker, layout), around.shaders);
    return layout;
}

/* Each stage has constants of its own, and the vertex input is the pipeline's. */
static void create_pipeline(Walker *walker, const Invoked *call, const Value *info, const char *vertices)
{
    g_auto(Reached) all = reached_new();
    g_auto(Reached) input = reached_new();
    reach_from(walker, &all, info);
    FOR_EACH (Place, object, all.structs) {
        g_auto(Reached) stage = reached_new();
        if (!member_value(walker, object, "pSpecializationInfo"))
            continue;
        reach_from(walker, &stage, load(walker, address_value(walker, object)));
        describe_reached(walker, call, &stage);
    }
    reach_shaders_around(walker, &all);
    if (vertices)
        reach_from(walker, &input, load(walker, member_of(walker, info, vertices, NULL)));
    strings_extend(input.shaders, all.shaders);
    describe_reached(walker, call, &input);
    upload_uses(walker, call, GRAPHICS_VULKAN,
                objects_of(walker, load(walker, member_of(walker, info, "layout", NULL))), all.shaders);
}

static void write_descriptor(Walker *walker, const Invoked *call, const Value *write)
{
    int64_t type = member_number(walker, write->place, "descriptorType");
    if (type < DESCRIPTOR_UNIFORM || type > DESCRIPTOR_STORAGE_DYNAMIC)
        return;
    bool is_uniform = type == DESCRIPTOR_UNIFORM || type == DESCRIPTOR_UNIFORM_DYNAMIC;
    Upload bind = upload_new(GRAPHICS_VULKAN, STEP_BIND, is_uniform ? UPLOAD_UNIFORM : UPLOAD_STORAGE);
    const Value *info = targets_of(walker, member_value(walker, write->place, "pBufferInfo"));
    const Value *range = load(walker, member_of(walker, info, "range", NULL));
    bind.binding = member_number(walker, write->place, "dstBinding");
    bind.objects = objects_of(walker, load(walker, member_of(walker, info, "buffer", NULL)));
    bind.offset = member_number(walker, info->place, "offset");
    upload_set_size(walker, &bind, range);
    add_described(walker, call, bind, range);
}

static void for_each_info(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    int64_t count = constant_of(walker, given(call, function->count));
    for (int64_t i = 0; i < (count == NOT_CONSTANT ? MOST_INFOS : MIN(count, MOST_INFOS)); i++) {
        const Value *info = advance(walker, given(call, function->value), number_value(walker, i));
        if (!info || (i && !info->place->has_contents))
            break;
        if (function->action == VULKAN_WRITE_DESCRIPTORS)
            write_descriptor(walker, call, info);
        else
            create_pipeline(walker, call, info, function->details);
    }
}

static const Value *create_buffer_object(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *buffer = object_new(walker, call);
    Place *info = targets_of(walker, given(call, function->value))->place;
    int64_t usage = MAX(member_number(walker, info, "usage"), 0);
    Upload range = upload_new(GRAPHICS_VULKAN, STEP_RANGE, UPLOAD_ANYWHERE);
    if (!(usage & (USAGE_STORAGE | USAGE_ADDRESS)) && (usage & (USAGE_UNIFORM | USAGE_VERTEX | USAGE_INDEX)))
        range.kind = usage & USAGE_UNIFORM ? UPLOAD_UNIFORM : UPLOAD_ELSEWHERE;
    range.objects = objects_of(walker, buffer);
    range.offset = 0;
    upload_set_size(walker, &range, member_value(walker, info, "size"));
    add_described(walker, call, range, member_value(walker, info, "size"));
    /* The allocator's handle of the memory is the buffer too, and the memory may be mapped already. */
    if (function->handle)
        store(walker, targets_of(walker, given(call, function->handle)), buffer);
    if (value_has(given(call, function->extra), VALUE_ADDRESS))
        store(walker, member_of(walker, targets_of(walker, given(call, function->extra)), "pMappedData", NULL),
              object_mapped(walker, buffer, number_value(walker, 0)));
    return buffer;
}

static const Value *map_memory(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *memory = handle_given(walker, call, function->handle);
    if (!function->offset)
        return object_mapped(walker, memory, number_value(walker, 0));
    const Value *buffer = load(walker, member_of(walker, targets_of(walker, memory), BUFFER, NULL));
    return object_mapped(walker, buffer, given(call, function->offset));
}

static void send(Walker *walker, const Invoked *call, const RuntimeFunction *function, UploadKind kind)
{
    Upload upload = upload_new(GRAPHICS_VULKAN, STEP_SEND, kind);
    upload.objects = objects_of(walker, given(call, function->handle));
    upload.offset = constant_of(walker, given(call, function->offset));
    upload.stages = (unsigned)MAX(constant_of(walker, given(call, function->extra)), 0);
    upload_send(walker, call, upload, given(call, function->value), given(call, function->size));
}

static void push_uniforms(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    Upload upload = upload_new(GRAPHICS_VULKAN, STEP_SEND, UPLOAD_UNIFORM);
    upload.binding = constant_of(walker, given(call, function->index));
    upload.offset = 0;
    upload.stages = (unsigned)function->extra;
    upload_send(walker, call, upload, given(call, function->value), given(call, function->size));
}

const Value *follow_vulkan_call(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *made = NULL;
    switch ((GraphicsAction)function->action) {
    case VULKAN_CREATE_MODULE:
        made = create_module(walker, call, function);
        break;
    case VULKAN_CREATE_LAYOUT:
        made = create_layout(walker, call, given(call, function->value));
        break;
    case VULKAN_CREATE_PIPELINES:
    case VULKAN_WRITE_DESCRIPTORS:
        for_each_info(walker, call, function);
        break;
    case VULKAN_PUSH:
        send(walker, call, function, UPLOAD_PUSH_CONSTANT);
        break;
    case VULKAN_UPDATE_BUFFER:
        send(walker, call, function, UPLOAD_ANYWHERE);
        break;
    case VULKAN_CREATE_BUFFER:
        made = create_buffer_object(walker, call, function);
        break;
    case VULKAN_ALLOCATE:
        made = object_new(walker, call);
        break;
    case VULKAN_BIND_MEMORY:
        store(walker, member_of(walker, targets_of(walker, given(call, function->handle)), BUFFER, NULL),
              constant_of(walker, given(call, function->offset)) ? unknown_value(walker, call->node)
                                                                 : handle_given(walker, call, function->value));
        break;
    case VULKAN_MAP:
        made = map_memory(walker, call, function);
        upload_through_result(walker, call, given(call, function->result), made);
        break;
    case VULKAN_PUSH_UNIFORMS:
        push_uniforms(walker, call, function);
        break;
    case VULKAN_NOTE_ATTRIBUTE:
        if (given(call, 1) && given(call, 1)->place && member_number(walker, given(call, 1)->place, "format") > 0)
            describe_attribute(walker, call, given(call, 1)->place, (Objects){0}, NULL);
        return given(call, 1);
    case VULKAN_SET:
        store(walker, member_of(walker, targets_of(walker, given(call, 1)), given(call, 2)->text, NULL),
              given(call, 3));
        return given(call, 1);
    default:
        describe_arguments(walker, call);
    }
    if (made && function->result != RETURNED)
        store(walker, targets_of(walker, given(call, function->result)), made);
    /* One form of the bindings' mapMemory() returns the pointer, and another takes its address. */
    return function->result == RETURNED || function->action == VULKAN_MAP ? made : NULL;
}
