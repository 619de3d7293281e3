/* OpenGL's calls work on what is bound. That is kept in globals of the follower's own, and counts only where it was
 * bound on the way here. */
#include "follow/graphics.h"

#include "model/runtime/graphics.h"

#define CONTENTS "its contents"

enum { MOST_GENERATED = 32 };

/* OpenGL's targets, and two of our own. */
enum {
    BOUND_PROGRAM = 1,
    BOUND_VERTEX_ARRAY = 2,
    ARRAY_BUFFER = 0x8892,
    UNIFORM_BUFFER = 0x8A11,
    COPY_READ_BUFFER = 0x8F36,
    COPY_WRITE_BUFFER = 0x8F37,
    SHADER_STORAGE_BUFFER = 0x90D2,
};

static Place *binding_point(Walker *walker, int64_t target)
{
    return place_get(walker->lasting, walker->globals, PLACE_VARIABLE, intern("bound in OpenGL"), target);
}

static const Value *bound_to(Walker *walker, int64_t target)
{
    return memory_stored(walker, binding_point(walker, target));
}

static UploadKind kind_of_target(int64_t target)
{
    switch (target) {
    case UNIFORM_BUFFER:
        return UPLOAD_UNIFORM;
    case SHADER_STORAGE_BUFFER:
        return UPLOAD_STORAGE;
    case ARRAY_BUFFER:
        return UPLOAD_VERTICES;
    case NOT_CONSTANT:
    case COPY_READ_BUFFER:
    case COPY_WRITE_BUFFER:
        return UPLOAD_ANYWHERE;
    default:
        return UPLOAD_ELSEWHERE;
    }
}

/* The object that the call names, or else the one that is bound. */
static const Value *object_of(Walker *walker, const Invoked *call, const RuntimeFunction *function, int64_t target)
{
    return function->handle ? given(call, function->handle) : bound_to(walker, target);
}

static void generate(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    int64_t count = constant_of(walker, given(call, function->count));
    const Value *first = given(call, function->result);
    if (count == NOT_CONSTANT || count > MOST_GENERATED)
        store(walker, advance(walker, first, unknown_value(walker, call->node)), unknown_value(walker, call->node));
    for (int64_t i = 0; i < count && count <= MOST_GENERATED; i++)
        store(walker, advance(walker, first, number_value(walker, i)), object_new(walker, call));
}

/* Where the text cannot be traced to a file, the shader is the one that the function around was given. */
static void add_shaders(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    g_auto(Reached) reached = reached_new();
    reach_from(walker, &reached, given(call, function->value));
    reach_shaders_around(walker, &reached);
    object_add_shaders(walker, given(call, function->handle), reached.shaders);
}

static void use_with_program(Walker *walker, const Invoked *call, Objects objects, const Value *program)
{
    g_auto(Reached) reached = reached_new();
    if (program && !program->next)
        reach_from(walker, &reached, program);
    upload_uses(walker, call, GRAPHICS_OPENGL, objects, reached.shaders);
}

static void bind_buffer(Walker *walker, const Invoked *call, const RuntimeFunction *function, int64_t target)
{
    const Value *buffer = given(call, function->handle), *size = given(call, function->size);
    memory_store(walker, binding_point(walker, target), buffer);
    if (!function->index || constant_of(walker, buffer) == 0)
        return;
    Upload bind = upload_new(GRAPHICS_OPENGL, STEP_BIND, kind_of_target(target));
    bind.objects = objects_of(walker, buffer);
    bind.binding = constant_of(walker, given(call, function->index));
    bind.offset = function->offset ? constant_of(walker, given(call, function->offset)) : 0;
    upload_set_size(walker, &bind, size);
    upload_add(walker, call, bind, size);
}

static void fill_buffer(Walker *walker, const Invoked *call, const RuntimeFunction *function, int64_t target)
{
    const Value *buffer = object_of(walker, call, function, target);
    const Value *size = given(call, function->size), *data = given(call, function->value);
    Upload upload = upload_new(GRAPHICS_OPENGL, STEP_SEND, kind_of_target(target));
    upload.objects = objects_of(walker, buffer);
    upload.offset = function->offset ? constant_of(walker, given(call, function->offset)) : 0;
    upload_send(walker, call, upload, data, size);
    if (function->action != OPENGL_ALLOCATE)
        return;
    upload.step = STEP_RANGE;
    upload_set_size(walker, &upload, size);
    if (!upload.type && data && !data->next && data->typed && (data->typed->traits & TRAIT_WHOLE)) {
        upload.type = data->typed->type;
        upload.is_whole = true;
    }
    upload_add(walker, call, upload, size);
    if (upload.objects.count == 1)
        store(walker, member_of(walker, targets_of(walker, buffer), CONTENTS, NULL), data);
}

/* A member that keeps a location may also be 0, from before it was set. */
static const char *name_given(Walker *walker, const Value *value)
{
    const char *name = NULL;
    FOR_EACH_ALTERNATIVE (one, text_of(walker, value)) {
        if (one->kind != VALUE_TEXT)
            continue;
        if (name || strstr(one->text, HOLE))
            return NULL;
        name = one->text;
    }
    return name;
}

static void bind_name(Walker *walker, const Invoked *call, const RuntimeFunction *function, UploadKind kind)
{
    Upload upload = upload_new(GRAPHICS_OPENGL, STEP_NAME, kind);
    upload.target = name_given(walker, given(call, function->text));
    upload.binding = constant_of(walker, given(call, function->index));
    upload_add(walker, call, upload, NULL);
}

/* The elements that the bound buffer was filled with, or NULL. */
static const Type *vertices_in(Walker *walker, const Value *buffer)
{
    if (objects_of(walker, buffer).count != 1)
        return NULL;
    const Value *data = memory_stored(walker, member_of(walker, targets_of(walker, buffer), CONTENTS, NULL)->place);
    if (!data || data->next || !data->typed || !data->typed->type)
        return NULL;
    const Type *type = type_resolve(data->typed->type);
    return type->kind == TYPE_ARRAY || !(data->typed->traits & TRAIT_WHOLE) ? type_element(type) : NULL;
}

static void set_attribute(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *index = given(call, function->index), *offset = given(call, function->offset);
    const Value *stride = given(call, function->size), *buffer = function->size ? bound_to(walker, ARRAY_BUFFER) : NULL;
    Upload upload = upload_new(GRAPHICS_OPENGL, STEP_ATTRIBUTE, UPLOAD_VERTICES);
    upload.objects = objects_of(walker, object_of(walker, call, function, BOUND_VERTEX_ARRAY));
    upload.binding = constant_of(walker, index);
    upload.target = name_given(walker, index);
    upload.format = vertex_format_of_opengl(constant_of(walker, given(call, function->extra)),
                                            constant_of(walker, given(call, function->count)), function->details);
    upload.offset = constant_of(walker, offset);
    upload.stride = constant_of(walker, stride);
    if (!upload.stride)
        upload.stride = upload.format.size;
    if (objects_of(walker, buffer).count == 1)
        upload.buffer = objects_of(walker, buffer).numbers[0];
    upload.type = type_measured(offset) ? type_measured(offset) : type_measured(stride);
    upload.is_whole = upload.type != NULL;
    if (!upload.type)
        upload.type = vertices_in(walker, buffer);
    upload_add(walker, call, upload, given(call, function->count));
}

static void bind_vertices(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *stride = given(call, function->size);
    Upload upload = upload_new(GRAPHICS_OPENGL, STEP_BIND, UPLOAD_VERTICES);
    upload.objects = objects_of(walker, object_of(walker, call, function, BOUND_VERTEX_ARRAY));
    upload.buffer = constant_of(walker, given(call, function->value ? function->value : function->index));
    if (function->value)
        upload.binding = constant_of(walker, given(call, function->index));
    upload.offset = constant_of(walker, given(call, function->offset));
    upload.stride = constant_of(walker, stride);
    upload.type = type_measured(stride);
    upload_add(walker, call, upload, stride);
}

const Value *follow_opengl_call(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    int64_t target = constant_of(walker, given(call, function->extra));
    switch ((GraphicsAction)function->action) {
    case OPENGL_CREATE:
        return object_new(walker, call);
    case OPENGL_LOOK_UP:
        return name_given(walker, given(call, function->text)) ? text_of(walker, given(call, function->text)) : NULL;
    case OPENGL_MAP:
        return object_mapped(walker, object_of(walker, call, function, target),
                             function->offset ? given(call, function->offset) : number_value(walker, 0));
    case OPENGL_GENERATE:
        generate(walker, call, function);
        break;
    case OPENGL_ADD_SHADERS:
        add_shaders(walker, call, function);
        break;
    case OPENGL_USE_PROGRAM:
        memory_store(walker, binding_point(walker, BOUND_PROGRAM), given(call, function->handle));
        break;
    case OPENGL_BIND_VERTEX_ARRAY:
        memory_store(walker, binding_point(walker, BOUND_VERTEX_ARRAY), given(call, function->handle));
        break;
    case OPENGL_DRAW:
        use_with_program(walker, call, objects_of(walker, bound_to(walker, BOUND_VERTEX_ARRAY)),
                         bound_to(walker, BOUND_PROGRAM));
        break;
    case OPENGL_BIND_BUFFER:
        bind_buffer(walker, call, function, target);
        break;
    case OPENGL_ALLOCATE:
    case OPENGL_UPDATE:
        fill_buffer(walker, call, function, target);
        break;
    case OPENGL_BIND_BLOCK:
        bind_name(walker, call, function, UPLOAD_ANYWHERE);
        break;
    case OPENGL_BIND_INPUT:
        bind_name(walker, call, function, UPLOAD_VERTICES);
        break;
    case OPENGL_ATTRIBUTE:
        set_attribute(walker, call, function);
        break;
    default:
        bind_vertices(walker, call, function);
    }
    return NULL;
}
