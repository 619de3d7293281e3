/* Direct3D 11 says what a buffer is for when it makes it, and binds it to a register. Direct3D 12 does both through
 * root signatures and descriptor heaps, which are not followed: of it, only the types that are sent are known. */
#include "follow/graphics.h"

#include "model/runtime/direct3d.h"

#define KIND "what it is for"

/* D3D11_BIND_FLAG and D3D11_RESOURCE_MISC_FLAG */
enum { BIND_CONSTANT_BUFFER = 0x4, BIND_SHADER_RESOURCE = 0x8, BIND_UNORDERED_ACCESS = 0x80, MISC_STRUCTURED = 0x40 };
enum { SLOTS_OF_A_STAGE = 14, ROOT_CONSTANT_BYTES = 4 };

static const Value *field_address(Walker *walker, const Value *pointer, const char *name)
{
    return member_of(walker, targets_of(walker, pointer), name, NULL);
}

static const Value *field(Walker *walker, const Value *pointer, const char *name)
{
    return load(walker, field_address(walker, pointer, name));
}

static void describe(Walker *walker, const Invoked *call)
{
    static const char *const members[] = {"ByteWidth",      "BindFlags", "Usage",
                                          "CPUAccessFlags", "MiscFlags", "StructureByteStride"};
    for (int i = 0; given(call, 3) && i < (int)G_N_ELEMENTS(members); i++)
        store(walker, field_address(walker, given(call, 1), members[i]), given(call, i + 2));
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

static void make_buffer(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *description = given(call, function->extra), *data = given(call, function->value);
    const Value *buffer = object_new(walker, call), *size = field(walker, description, "ByteWidth");
    Upload upload = upload_new(GRAPHICS_DIRECT3D, STEP_SEND, kind_described(walker, description));
    store(walker, member_of(walker, buffer, KIND, NULL), number_value(walker, upload.kind));
    store(walker, targets_of(walker, given(call, function->result)), buffer);
    upload.objects = objects_of(walker, buffer);
    upload.offset = 0;
    if (value_has(data, VALUE_ADDRESS))
        upload_send(walker, call, upload, field(walker, data, "pSysMem"), size);
    upload.step = STEP_RANGE;
    upload.size = constant_of(walker, size);
    upload.type = type_measured(size);
    upload.is_whole = true;
    upload_add(walker, call, upload, size);
}

static void update_buffer(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *buffer = given(call, function->handle);
    int64_t kind = constant_of(walker, field(walker, buffer, KIND));
    Upload upload = upload_new(GRAPHICS_DIRECT3D, STEP_SEND, kind == NOT_CONSTANT ? UPLOAD_ANYWHERE : (UploadKind)kind);
    upload.objects = objects_of(walker, buffer);
    if (constant_of(walker, given(call, function->extra)) == 0)
        upload.offset = 0;
    upload_send(walker, call, upload, given(call, function->value), NULL);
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

/* `Map(0, &range, (void **)&constants)` shows by the pointer's type what the host will write there. */
static void map_resource(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *result = given(call, function->result);
    store(walker, targets_of(walker, result), unknown_value(walker, call->node));
    const Type *pointer = result && result->typed && result->typed->type ? type_resolve(result->typed->type) : NULL;
    if (!pointer || pointer->kind != TYPE_POINTER || !type_is_record(pointer->target))
        return;
    Upload upload = upload_new(GRAPHICS_DIRECT3D, STEP_SEND, UPLOAD_ANYWHERE);
    upload.type = pointer->target;
    upload_add(walker, call, upload, result);
}

static void set_root_constants(Walker *walker, const Invoked *call, const RuntimeFunction *function)
{
    const Value *word = number_value(walker, ROOT_CONSTANT_BYTES);
    Upload upload = upload_new(GRAPHICS_DIRECT3D, STEP_SEND, UPLOAD_UNIFORM);
    upload.offset = constant_of(walker, apply_operator(walker, "*", given(call, function->offset), word));
    upload_send(walker, call, upload, given(call, function->value),
                apply_operator(walker, "*", given(call, function->size), word));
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
        describe(walker, call);
        break;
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
    case DIRECT3D_12_MAP:
        map_resource(walker, call, function);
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
