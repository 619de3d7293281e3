#include "follow/graphics.h"

#include "model/runtime/graphics.h"

#define OBJECT "graphics object"
#define PUNNED "written as bytes"
/* Functions that take untyped memory, and send it to no shader. */
#define NO_UPLOAD "\\A(gl[A-Z]|vk[A-Z]|std::|ImGui|mem|_|f?(read|write|free|printf)\\z|qsort|realloc|operator)"

const Value *object_new(Walker *walker, const Invoked *call)
{
    Place *place = new_place(walker, PLACE_VARIABLE, call->node);
    place->name = intern(OBJECT);
    return address_value(walker, place);
}

static bool is_object(const Place *place)
{
    return place && place->name == intern(OBJECT);
}

Objects objects_of(const Walker *walker, const Value *handle)
{
    Objects objects = {0};
    FOR_EACH_ALTERNATIVE (one, handle) {
        if (value_is_null(one) || guards_conflict(one->guard, walker->state.path))
            continue;
        bool is_known = is_object(one->place) || (one->kind == VALUE_UNKNOWN && one->place && !handle->next);
        if (!is_known || objects.count == MOST_OBJECTS)
            return (Objects){0};
        objects.numbers[objects.count++] = one->place->number;
    }
    return objects;
}

const Value *object_mapped(Walker *walker, const Value *buffer, const Value *offset)
{
    const Value *buffers = NULL;
    FOR_EACH_ALTERNATIVE (one, buffer) {
        if (is_object(one->place))
            buffers = value_add(walker->arena, *one, buffers);
        else if (!value_is_null(one))
            return unknown_value(walker, buffer);
    }
    return buffers ? element_of(walker, buffers, offset) : unknown_value(walker, NULL);
}

int64_t constant_of(const Walker *walker, const Value *value)
{
    int64_t number = NOT_CONSTANT;
    unsigned count = 0;
    FOR_EACH_ALTERNATIVE (one, value) {
        if (value->next && guards_conflict(one->guard, walker->state.path))
            continue;
        number = number_of(one);
        count++;
    }
    return count == 1 ? number : NOT_CONSTANT;
}

const Type *type_measured(const Value *value)
{
    return value_is_one(value, VALUE_NUMBER) && value->node ? value->node->type : NULL;
}

void upload_set_size(const Walker *walker, Upload *upload, const Value *size)
{
    upload->size = constant_of(walker, size);
    upload->type = type_measured(size);
    upload->is_whole = upload->type != NULL;
    if (!upload->type && size && !size->next && size->measured)
        upload->type = size->measured->type;
}

/* A header's function that nothing here calls may be how the sources that were not read come to a source's. */
static bool is_in_unused_code(const Walker *walker)
{
    if (!walk_is_unused(walker))
        return false;
    const Function *start = walk_start(walker), *here = walker->frame->function;
    return start->node->location.file == start->source->file || here->node->location.file != here->source->file;
}

static void add_fact(const Passing *passing, const Invoked *call, const Upload *upload)
{
    if (!is_in_unused_code(passing->walker))
        fact_add(passing, call, upload->api == GRAPHICS_DIRECT3D ? API_DIRECT3D : API_GRAPHICS, upload_identity(upload),
                 upload, sizeof *upload);
}

void upload_add(Walker *walker, const Invoked *call, Upload upload, const Value *origin)
{
    Passing passing = passing_here(walker);
    if (origin && origin->frame)
        comes_from(&passing, origin->frame);
    add_fact(&passing, call, &upload);
}

static Place *variable_around(Place *place)
{
    while (place->kind == PLACE_MEMBER || place_is_element(place))
        place = place->parent;
    return place;
}

static const Value *pun_mark(Walker *walker, Place *place)
{
    return address_value(walker, place_get(walker->lasting, walker->globals, PLACE_VARIABLE, intern(PUNNED),
                                           variable_around(place)->number));
}

void upload_send(Walker *walker, const Invoked *call, Upload upload, const Value *pointer, const Value *size)
{
    upload.size = constant_of(walker, size);
    FOR_EACH_ALTERNATIVE (one, pointer ? pointer : unknown_value(walker, call->node)) {
        Passing passing = passing_here(walker);
        if (!is_possible(&passing, one) || value_is_null(one))
            continue;
        Argument argument = argument_at(&passing, one, 0);
        upload.type = argument.type ? argument.type : type_measured(size);
        upload.name = argument.name;
        upload.is_whole =
            argument.kind == ARGUMENT_OBJECT || (upload.type && (int64_t)upload.type->size == upload.size);
        upload.is_punned = one->kind == VALUE_ADDRESS && memory_find(walker, pun_mark(walker, one->place)->place);
        add_fact(&passing, call, &upload);
    }
}

void upload_uses(Walker *walker, const Invoked *call, GraphicsApi api, Objects objects, const GPtrArray *shaders)
{
    Upload use = upload_new(api, STEP_USE, UPLOAD_ANYWHERE);
    use.objects = objects;
    FOR_EACH (const char, shader, objects.count ? shaders : NULL) {
        use.shader = shader;
        upload_add(walker, call, use, NULL);
    }
}

const Value *follow_graphics_call(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    if (!walker->options.is_shader)
        return NULL;
    return function->action < OPENGL_GENERATE ? follow_vulkan_call(walker, call, function)
                                              : follow_opengl_call(walker, call, function);
}

/* False unless the pointer may lead into a mapped buffer. */
static bool find_buffer(Walker *walker, const Value *pointer, Upload *upload)
{
    const Value *buffers = NULL;
    FOR_EACH_ALTERNATIVE (one, pointer)
        if (one->kind == VALUE_ADDRESS && place_is_element(one->place) && is_object(one->place->parent))
            buffers = value_union(walker->arena, address_value(walker, one->place->parent), buffers);
    if (!buffers)
        return false;
    int64_t step = pointer->typed && pointer->typed->type ? (int64_t)pointer->typed->type->size : 1;
    if (value_count(buffers) == value_count(pointer))
        upload->objects = objects_of(walker, buffers);
    if (pointer->kind == VALUE_ADDRESS && pointer->place->kind == PLACE_ELEMENT)
        upload->offset = pointer->place->index * step;
    return true;
}

/* Memory that comes from outside is taken to start a buffer, so `(char *)memory + 16` is at 16. */
static int64_t offset_in_unknown(const Value *pointer)
{
    const Place *sum = pointer->place;
    if (!sum || sum->kind != PLACE_TERM)
        return 0;
    bool adds_bytes = !pointer->typed && !sum->key && sum->parent->key == intern("+");
    return adds_bytes && sum->parent->parent->kind != PLACE_TERM && sum->index > 0 ? sum->index : NOT_CONSTANT;
}

/* False if the pointer leads into a variable of the host's. */
static bool find_destination(Walker *walker, const Value *pointer, Upload *upload)
{
    if (find_buffer(walker, pointer, upload))
        return true;
    if (pointer && pointer->kind == VALUE_ADDRESS && variable_around(pointer->place)->kind == PLACE_VARIABLE) {
        if (!place_is_element(pointer->place) || pointer->typed)
            store(walker, pun_mark(walker, pointer->place), text_value(walker, PUNNED));
        return place_is_element(pointer->place);
    }
    if (pointer && pointer->kind == VALUE_UNKNOWN)
        upload->offset = offset_in_unknown(pointer);
    return true;
}

/* Which of its members the host sets is not followed, nor whether there are several of it. */
static void send_in_place(Walker *walker, const Invoked *call, const Type *type, const Value *mapped,
                          const Value *origin)
{
    Upload upload = upload_new(GRAPHICS_UNKNOWN, STEP_SEND, UPLOAD_ANYWHERE);
    find_buffer(walker, mapped, &upload);
    upload.type = type;
    upload.is_in_place = true;
    upload_add(walker, call, upload, origin);
}

void upload_through_result(Walker *walker, const Invoked *call, const Value *result, const Value *mapped)
{
    const Type *pointer = result && result->typed && result->typed->type ? type_resolve(result->typed->type) : NULL;
    if (pointer && pointer->kind == TYPE_POINTER && type_is_record(type_resolve(pointer->target)))
        send_in_place(walker, call, pointer->target, mapped, result);
}

const Value *uploads_see_cast(Walker *walker, const Node *cast, const Value *pointer)
{
    if (walker->options.is_shader && cast->type && find_buffer(walker, pointer, &(Upload){0}))
        send_in_place(walker, &(Invoked){.node = cast}, cast->type, pointer, NULL);
    return pointer;
}

static void see_copy(Walker *walker, const Invoked *call, const Value *to, const Value *from, const Value *size)
{
    Upload upload = upload_new(GRAPHICS_UNKNOWN, STEP_SEND, UPLOAD_ANYWHERE);
    if (walker->options.is_shader && find_destination(walker, to, &upload) &&
        (upload.objects.count || (from && from->typed)))
        upload_send(walker, call, upload, from, size);
}

void uploads_see_copy(Walker *walker, const Invoked *call)
{
    see_copy(walker, call, given(call, 1), given(call, 2), given(call, 3));
}

void uploads_see_outside(Walker *walker, const Invoked *call)
{
    /* Its count is of elements, and seldom a constant. */
    if (g_strcmp0(call->node->text, "std::copy") == 0 || g_strcmp0(call->node->text, "std::copy_n") == 0)
        see_copy(walker, call, given(call, 3), given(call, 1), NULL);
    if (!walker->options.is_shader || text_matches(call->node->text, NO_UPLOAD))
        return;
    for (unsigned number = 1; number <= call->values->len; number++) {
        const Value *pointer = given(call, (int)number);
        const Type *type = pointer && pointer->typed ? pointer->typed->type : NULL;
        if (!type || !type_is_record(type_element(type)))
            continue;
        const Value *size = NULL;
        for (unsigned i = 1; i <= call->values->len; i++)
            if (constant_of(walker, given(call, (int)i)) == (int64_t)type->size)
                size = given(call, (int)i);
        upload_send(walker, call, upload_new(GRAPHICS_UNKNOWN, STEP_SEND, UPLOAD_ANYWHERE), pointer, size);
    }
    if (!function_find(walker, call->node->key, walker->frame->source))
        describe_arguments(walker, call);
}
