/* Direct3D 11 binds a buffer to a register. Direct3D 12 does so through a root signature, whose parameters are followed
 * by their indexes, or through a descriptor heap, which shows only that the buffer is for some cbuffer. */
#include "follow/graphics.h"

#include "model/runtime/direct3d.h"

/* D3D11_BIND_FLAG and D3D11_RESOURCE_MISC_FLAG */
enum { BIND_CONSTANT_BUFFER = 0x4, BIND_SHADER_RESOURCE = 0x8, BIND_UNORDERED_ACCESS = 0x80, MISC_STRUCTURED = 0x40 };
enum { SLOTS_OF_A_STAGE = 14, ROOT_CONSTANT_BYTES = 4, REGISTER_BYTES = 16, VIEW_ALIGNMENT = 256 };

static const Value *field_address(Walker *walker, const Value *pointer, const char *name)
{
    return member_of(walker, targets_of(walker, pointer), name, NULL);
}

static const Value *field(Walker *walker, const Value *pointer, const char *name)
{
    return load(walker, field_address(walker, pointer, name));
}

static const Value *describe(Walker *walker, const Invoked *call)
{
    static const char *const members[] = {"ByteWidth",      "BindFlags", "Usage",
                                          "CPUAccessFlags", "MiscFlags", "StructureByteStride"};
    const Value *description = address_value(walker, new_place(walker, PLACE_VARIABLE, call->node));
    for (int i = 0; given(call, 2) && i < (int)G_N_ELEMENTS(members); i++)
        store(walker, field_address(walker, description, members[i]), given(call, i + 1));
    return load(walker, description);
}

static UploadKind kind_described(Walker *walker, const Value *description)
{
    int64_t uses = constant_of(walker, field(walker, description, "BindFlags"));
    int64_t other = constant_of(walker, field(walker, description, "MiscFlags"));
    if (uses == BIND_CONSTANT_BUFFER)
        return UPLOAD_UNIFORM;
    if (other != NOT_CONSTANT && (other & MISC_STRUCTURED))
        return UPLOAD_STORAGE;
    bool may_be_read = uses == NOT_CONSTANT || !uses || (uses & (BIND_SHADER_RESOURCE | BIND_UNORDERED_ACCESS));
    return may_be_read ? UPLOAD_ANYWHERE : UPLOAD_ELSEWHERE;
}

/* A constant buffer that is made with `sizeof(Scene)`, rounded up or not, is for a Scene. The host often writes that
 * member by member, through a pointer that it casts. */
static void send_measured(Walker *walker, const Invoked *call, Upload upload, const Value *size, int64_t rounding)
{
    upload.type = size && !size->next && size->sized_by ? size->sized_by->type : NULL;
    int64_t bytes = constant_of(walker, size);
    if (!upload.type || !type_is_record(upload.type) || upload.type->location.system)
        return;
    /* More than rounding has added: the buffer holds several things. */
    if (bytes == NOT_CONSTANT || bytes > (int64_t)upload.type->size + rounding)
        return;
    upload.size = (int64_t)upload.type->size;
    upload.offset = 0;
    upload.is_whole = true;
    upload_add(walker, call, upload, size);
}

static void make_buffer(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *description = given(call, function->extra), *data = given(call, function->value);
    const Value *buffer = object_new(walker, call), *size = field(walker, description, "ByteWidth");
    Upload upload = upload_new(GRAPHICS_DIRECT3D, STEP_SEND, kind_described(walker, description));
    store(walker, targets_of(walker, given(call, function->result)), buffer);
    upload.objects = objects_of(walker, buffer);
    upload.offset = 0;
    if (value_has(data, VALUE_ADDRESS))
        upload_send(walker, call, upload, field(walker, data, "pSysMem"), size);
    if (upload.kind == UPLOAD_UNIFORM)
        send_measured(walker, call, upload, size, REGISTER_BYTES);
    upload.step = STEP_RANGE;
    upload_set_size(walker, &upload, size);
    upload_add(walker, call, upload, size);
}

static void update_buffer(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *buffer = given(call, function->handle);
    Upload upload = upload_new(GRAPHICS_DIRECT3D, STEP_SEND, UPLOAD_ANYWHERE);
    upload.objects = objects_of(walker, buffer);
    if (constant_of(walker, given(call, function->extra)) == 0)
        upload.offset = 0;
    /* It takes no size. A constant buffer can only be replaced whole. */
    const Value *data = given(call, function->value);
    const Node *typed = data && !data->next ? data->typed : NULL;
    bool is_whole = typed && typed->type && (typed->traits & TRAIT_WHOLE);
    upload_send(walker, call, upload, data, is_whole ? number_value(walker, (int64_t)typed->type->size) : NULL);
}

static void bind_buffers(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    int64_t first = constant_of(walker, given(call, function->index));
    int64_t count = constant_of(walker, given(call, function->count));
    for (int64_t i = 0; first != NOT_CONSTANT && i < MIN(count, SLOTS_OF_A_STAGE); i++) {
        const Value *element = advance(walker, given(call, function->value), number_value(walker, i));
        Upload bind = upload_new(GRAPHICS_DIRECT3D, STEP_BIND, UPLOAD_UNIFORM);
        bind.objects = objects_of(walker, load(walker, targets_of(walker, i ? element : given(call, function->value))));
        bind.binding = first + i;
        bind.offset = 0;
        bind.stages = (unsigned)function->extra;
        if (bind.objects.count)
            upload_add(walker, call, bind, NULL);
    }
}

static void map_resource(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *mapped = object_mapped(walker, given(call, function->handle), number_value(walker, 0));
    store(walker, targets_of(walker, given(call, function->result)), mapped);
    upload_through_result(walker, call, given(call, function->result), mapped);
}

/* What any root signature of the program declares at this index, as a text such as "12 words at b0". */
static const Value *root_parameter(Walker *walker, bool is_constants, int64_t index)
{
    return address_value(walker, place_get(walker->lasting, walker->globals, PLACE_VARIABLE,
                                           intern(is_constants ? "root constants" : "root view"), index));
}

static void declare_root_parameter(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *parameter = given(call, function->handle);
    int64_t words = constant_of(walker, given(call, function->size));
    int64_t slot = constant_of(walker, given(call, function->index));
    if (!value_is_one(parameter, VALUE_ADDRESS) || parameter->place->kind == PLACE_ANY_ELEMENT)
        return;
    const Value *declared = root_parameter(walker, function->size != 0,
                                           parameter->place->kind == PLACE_ELEMENT ? parameter->place->index : 0);
    const Value *text = text_value(walker, intern_format("%d words at b%d", (int)words, (int)slot));
    store(walker, declared, value_union(walker->arena, text, memory_stored(walker, declared->place)));
}

/* NOT_CONSTANT unless all root signatures agree on it. `expression` finds it in the text of root_parameter(). */
static int64_t declared_number(const Value *declared, const char *expression)
{
    const char *agreed = NULL;
    FOR_EACH_ALTERNATIVE (one, declared) {
        const char *own = one->kind == VALUE_TEXT ? text_capture(one->text, expression) : agreed;
        if (one->kind == VALUE_TEXT && (!own || (agreed && own != agreed)))
            return NOT_CONSTANT;
        agreed = own;
    }
    return agreed ? g_ascii_strtoll(agreed, NULL, 10) : NOT_CONSTANT;
}

/* `address` is one that GetGPUVirtualAddress() gave, or some bytes after it. */
static void bind_address(Walker *walker, const Invoked *call, const Value *address, int64_t slot)
{
    FOR_EACH_ALTERNATIVE (one, address ? address : unknown_value(walker, call->node)) {
        Upload bind = upload_new(GRAPHICS_DIRECT3D, STEP_BIND, UPLOAD_UNIFORM);
        if (one->kind == VALUE_ADDRESS && place_is_element(one->place)) {
            bind.objects = objects_of(walker, address_value(walker, one->place->parent));
            bind.offset = one->place->kind == PLACE_ELEMENT ? one->place->index : NOT_CONSTANT;
        }
        bind.binding = address && address->next ? NOT_CONSTANT : slot;
        upload_add(walker, call, bind, NULL);
    }
}

static void set_root_view(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *declared =
        load(walker, root_parameter(walker, false, constant_of(walker, given(call, function->index))));
    bind_address(walker, call, given(call, function->value), declared_number(declared, "b(\\d+)\\z"));
}

/* Hosts keep root constants of any type in UINTs. */
static bool is_bare_words(const Value *pointer)
{
    const Type *type = pointer && pointer->typed && pointer->typed->type ? type_element(pointer->typed->type) : NULL;
    return type && type->kind == TYPE_SCALAR && type->encoding == ENCODING_UNSIGNED;
}

static void set_root_constants(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    static const Type word = {.kind = TYPE_SCALAR, .name = "UINT", .size = ROOT_CONSTANT_BYTES};
    const Value *data = given(call, function->value);
    const Value *declared =
        load(walker, root_parameter(walker, true, constant_of(walker, given(call, function->index))));
    int64_t first = constant_of(walker, given(call, function->offset)),
            all = declared_number(declared, "\\A(\\d+) words");
    int64_t count = function->size ? constant_of(walker, given(call, function->size)) : 1;
    /* A count that only the running program knows may be as great as the root signature lets it. */
    if (count == NOT_CONSTANT && first != NOT_CONSTANT && all > first)
        count = all - first;
    Upload upload = upload_new(GRAPHICS_DIRECT3D, STEP_SEND, UPLOAD_PUSH_CONSTANT);
    upload.binding = declared_number(declared, "b(\\d+)\\z");
    upload.root_parameter = constant_of(walker, given(call, function->index));
    upload.offset = first == NOT_CONSTANT ? NOT_CONSTANT : first * ROOT_CONSTANT_BYTES;
    upload.size = count == NOT_CONSTANT ? NOT_CONSTANT : count * ROOT_CONSTANT_BYTES;
    if (function->size && !is_bare_words(data)) {
        upload_send(walker, call, upload, data, number_value(walker, upload.size));
        return;
    }
    upload.type = &word;
    upload.is_punned = true;
    upload_add(walker, call, upload, NULL);
}

const Value *follow_direct3d_call(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    if (!walker->options.is_shader)
        return NULL;
    switch ((Direct3dAction)function->action) {
    case DIRECT3D_POINTER_GET:
        return load(walker, given(call, 1));
    case DIRECT3D_POINTER_ADDRESS:
        return given(call, 1);
    case DIRECT3D_11_DESCRIBE:
        return describe(walker, call);
    case DIRECT3D_11_CREATE:
        make_buffer(walker, call, function);
        break;
    case DIRECT3D_11_MAP:
        store(walker, field_address(walker, given(call, function->result), "pData"),
              object_mapped(walker, given(call, function->handle), number_value(walker, 0)));
        break;
    case DIRECT3D_11_UPDATE:
        update_buffer(walker, call, function);
        break;
    case DIRECT3D_11_BIND:
        bind_buffers(walker, call, function);
        break;
    case DIRECT3D_12_CREATE:
        store(walker, targets_of(walker, given(call, (int)call->values->len)), object_new(walker, call));
        break;
    case DIRECT3D_12_ADDRESS:
        return object_mapped(walker, given(call, function->handle), number_value(walker, 0));
    case DIRECT3D_12_ROOT_VIEW:
        set_root_view(walker, call, function);
        break;
    case DIRECT3D_12_MAP:
        map_resource(walker, call, function);
        break;
    case DIRECT3D_12_VIEW:
        bind_address(walker, call, field(walker, given(call, function->value), "BufferLocation"), NOT_CONSTANT);
        send_measured(walker, call, upload_new(GRAPHICS_DIRECT3D, STEP_SEND, UPLOAD_UNIFORM),
                      field(walker, given(call, function->value), "SizeInBytes"), VIEW_ALIGNMENT);
        break;
    case DIRECT3D_12_DECLARE:
        declare_root_parameter(walker, call, function);
        break;
    case DIRECT3D_12_UPDATE:
        upload_send(walker, call, upload_new(GRAPHICS_DIRECT3D, STEP_SEND, UPLOAD_ANYWHERE),
                    field(walker, given(call, (int)call->values->len), "pData"), NULL);
        break;
    case DIRECT3D_12_ROOT_CONSTANTS:
        set_root_constants(walker, call, function);
        break;
    }
    return NULL;
}
