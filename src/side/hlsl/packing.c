/* In a cbuffer, memory is registers of 16 bytes. A vector that would cross into the next register moves to it. Structs,
 * arrays and matrices start one, as does each element and each column; but what follows may share their last.
 *
 * A structured buffer is packed as C packs scalars.
 *
 * For Vulkan, DXC takes std140 for a cbuffer and std430 for the others, and relaxes both: a vector that is a member
 * needs only its scalars' alignment, unless it would cross a multiple of 16. */
#include "side/hlsl/packing.h"

enum { REGISTER_BYTES = 16, LARGEST_TYPE_BITS = 32 };

typedef struct {
    const HlslShader *shader;
    Model *model;
    HlslTarget target;
    BlockPacking packing;
    bool is_used, uses_all; /* the shader names the buffer; and may take any member of it */
    GHashTable *records;    /* HlslType -> Type */
    bool too_large;
} HlslPacker;

static Type *pack(HlslPacker *packer, const HlslType *declared);

static uint64_t up_to(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static bool has_registers(const HlslPacker *packer)
{
    return packer->packing == PACKING_CBUFFER || packer->packing == PACKING_STD140;
}

static Type *vector_of(HlslPacker *packer, const HlslType *scalar, uint64_t count)
{
    Type *element = pack(packer, scalar);
    if (count == 1)
        return element;
    Type *type = model_add_type(packer->model, TYPE_VECTOR);
    type->name = intern_format("%s%u", scalar->name, (unsigned)count);
    type->target = element;
    type->count = count;
    type->size = count * element->size;
    type->align = element->size;
    if (packer->packing == PACKING_STD140 || packer->packing == PACKING_STD430)
        type->align *= count == 2 ? 2 : 4;
    return type;
}

static Type *array_of(HlslPacker *packer, Type *element, uint64_t count)
{
    Type *type = model_add_type(packer->model, TYPE_ARRAY);
    type->target = element;
    type->count = count;
    type->align = has_registers(packer) ? up_to(element->align, REGISTER_BYTES) : element->align;
    type->stride = up_to(element->size, type->align);
    type->size = count * type->stride;
    if (packer->packing == PACKING_CBUFFER && count)
        type->size -= type->stride - element->size;
    if (type->size >> LARGEST_TYPE_BITS) {
        packer->too_large = true;
        type->size = 0;
    }
    return type;
}

static Type *matrix_of(HlslPacker *packer, const HlslType *matrix)
{
    uint64_t lines = matrix->row_major ? matrix->count : matrix->columns;
    uint64_t length = matrix->row_major ? matrix->columns : matrix->count;
    /* SPIR-V has no matrix of one row or column. */
    if (lines == 1 || (length == 1 && packer->packing != PACKING_CBUFFER))
        return vector_of(packer, matrix->element, lines * length);
    Type *type = array_of(packer, vector_of(packer, matrix->element, length), lines);
    type->matrix = true;
    type->name = matrix->name;
    return type;
}

static bool is_min_precision(const HlslType *type)
{
    return type->kind != HLSL_ARRAY && (type->element ? type->element : type)->is_min_precision;
}

/* Where a member starts, if the one before it ends at `end`. */
static uint64_t next_offset(const HlslPacker *packer, const Type *type, uint64_t end)
{
    bool is_relaxed = packer->packing == PACKING_CBUFFER ||
                      (packer->target == HLSL_FOR_VULKAN && packer->packing != PACKING_STRUCTURED);
    if (type->kind != TYPE_VECTOR || !is_relaxed)
        return up_to(end, type->align);
    uint64_t offset = up_to(end, type->target->size <= sizeof(float) ? type->target->size : type->align);
    bool crosses = offset % REGISTER_BYTES + type->size > REGISTER_BYTES;
    return crosses ? up_to(offset, REGISTER_BYTES) : offset;
}

static int64_t given_offset(const HlslPacker *packer, const HlslMember *member)
{
    return packer->target != HLSL_FOR_DIRECT3D && member->vulkan_offset >= 0 ? member->vulkan_offset : member->offset;
}

/* In Direct3D, the members that have no place of their own follow all that have one. */
static uint64_t end_of_placed(HlslPacker *packer, const HlslType *declared)
{
    uint64_t end = 0;
    FOR_EACH_VALUE (const HlslMember, member, declared->members)
        if (member->offset >= 0 && (packer->target == HLSL_FOR_DIRECT3D || declared->name == intern("$Globals")))
            end = MAX(end, (uint64_t)member->offset + pack(packer, member->type)->size);
    return end;
}

static unsigned use_of(const HlslPacker *packer, const HlslMember *member, const Type *type)
{
    unsigned used = GPOINTER_TO_UINT(g_hash_table_lookup(packer->shader->uses, member->name));
    if (!packer->is_used)
        return 0;
    if (packer->uses_all || !member->name)
        return USED_WHOLE;
    return used && type->kind != TYPE_VECTOR ? USED_WHOLE : used;
}

/* A bit-field shares the word of the one before it, if their types have one size and it fits. For Vulkan they
 * must have one sign too. */
static bool continues_word(const HlslPacker *packer, const Member *before, const Member *member, uint64_t end)
{
    if (!before->bit_size || !member->bit_size || before->type->size != member->type->size)
        return false;
    if (packer->target != HLSL_FOR_DIRECT3D && before->type->encoding != member->type->encoding)
        return false;
    return before->bit_offset + before->bit_size + member->bit_size <= 8 * end;
}

static void add_members(HlslPacker *packer, const HlslType *declared, Type *record)
{
    uint64_t end = end_of_placed(packer, declared);
    bool in_min_precision = false;
    Member before = {0};
    FOR_EACH_VALUE (const HlslMember, written, declared->members) {
        Member member = {.kind = written->name ? MEMBER_FIELD : MEMBER_BASE,
                         .name = written->name,
                         .type = pack(packer, written->type),
                         .bit_size = (uint64_t)MAX(written->bits, 0),
                         .location = written->location};
        member.used = use_of(packer, written, member.type);
        /* A bit-field of no width ends its word. */
        if (written->bits == 0) {
            before.bit_size = 0;
            continue;
        }
        if (!member.type->size && (packer->target == HLSL_FOR_DIRECT3D || !written->name))
            continue;
        /* Direct3D keeps numbers of minimum precision and others in separate registers. */
        if (packer->target == HLSL_FOR_DIRECT3D && declared->is_cbuffer &&
            is_min_precision(written->type) != in_min_precision)
            end = up_to(end, REGISTER_BYTES);
        in_min_precision = is_min_precision(written->type);
        int64_t given = given_offset(packer, written);
        if (continues_word(packer, &before, &member, end)) {
            member.bit_offset = before.bit_offset + before.bit_size;
        } else {
            uint64_t offset = given >= 0 ? (uint64_t)given : next_offset(packer, member.type, end);
            member.bit_offset = 8 * offset;
            end = MAX(end, offset + member.type->size);
        }
        record->align = MAX(record->align, member.type->align);
        type_add_member(record, member);
        before = member;
    }
    record->size = end;
}

static Type *record_of(HlslPacker *packer, const HlslType *declared)
{
    Type *record = g_hash_table_lookup(packer->records, declared);
    if (record)
        return record;
    record = model_add_type(packer->model, TYPE_STRUCT);
    g_hash_table_insert(packer->records, (void *)declared, record);
    record->name = declared->name;
    record->location = declared->location;
    record->align = has_registers(packer) ? REGISTER_BYTES : 1;
    add_members(packer, declared, record);
    if (packer->packing != PACKING_CBUFFER)
        record->size = up_to(record->size, record->align);
    return record;
}

static Type *pack(HlslPacker *packer, const HlslType *declared)
{
    switch (declared->kind) {
    case HLSL_VECTOR:
        return vector_of(packer, declared->element, declared->count);
    case HLSL_MATRIX:
        return matrix_of(packer, declared);
    case HLSL_ARRAY:
        return array_of(packer, pack(packer, declared->element), declared->count);
    case HLSL_STRUCT:
    case HLSL_OBJECT:
        return record_of(packer, declared);
    case HLSL_SCALAR:
        break;
    }
    Type *type = model_add_type(packer->model, TYPE_SCALAR);
    type->name = declared->name;
    type->encoding = declared->encoding;
    type->size = type->align = declared->size;
    return type;
}

static BlockPacking packing_of(HlslBufferKind kind, HlslTarget target)
{
    if (kind == HLSL_RAW)
        return PACKING_STRUCTURED;
    if (target == HLSL_FOR_VULKAN_SCALAR)
        return PACKING_SCALAR;
    if (target == HLSL_FOR_VULKAN || target == HLSL_FOR_VULKAN_AS_GL)
        return kind == HLSL_CBUFFER ? PACKING_STD140 : PACKING_STD430;
    bool is_structured = kind == HLSL_STRUCTURED || (kind == HLSL_PUSH_CONSTANT && target == HLSL_FOR_VULKAN_AS_DX);
    return is_structured ? PACKING_STRUCTURED : PACKING_CBUFFER;
}

/* As SPIR-V has a structured buffer: a struct of one array, whose length the host chooses. */
static Type *elements_of(HlslPacker *packer, const HlslBuffer *buffer, Type *element)
{
    Type *record = model_add_type(packer->model, TYPE_STRUCT), *array = array_of(packer, element, 0);
    record->name = buffer->name;
    record->location = buffer->location;
    array->resizable = true;
    type_add_member(record, (Member){.name = buffer->name,
                                     .type = array,
                                     .used = packer->is_used ? USED_WHOLE : 0,
                                     .location = buffer->location});
    return record;
}

static Block block_of(HlslPacker *packer, const HlslBuffer *buffer)
{
    Block block = {.kind = buffer->kind == HLSL_CBUFFER ? BLOCK_UNIFORM : BLOCK_STORAGE,
                   .packing = packer->packing,
                   .name = buffer->name,
                   .variable = buffer->variable,
                   .problem = buffer->type->problem};
    if (buffer->kind == HLSL_PUSH_CONSTANT)
        block.kind = packer->target == HLSL_FOR_DIRECT3D ? BLOCK_UNIFORM : BLOCK_PUSH_CONSTANT;
    if (block.problem)
        return block;
    Type *type = pack(packer, buffer->type);
    if (packer->too_large)
        block.problem = "it is too large";
    else
        block.type =
            buffer->kind == HLSL_STRUCTURED || type->kind != TYPE_STRUCT ? elements_of(packer, buffer, type) : type;
    return block;
}

void hlsl_lay_out(const HlslShader *shader, HlslTarget target, Model *model)
{
    model->blocks = g_array_new(false, false, sizeof(Block));
    FOR_EACH_VALUE (const HlslBuffer, buffer, shader->buffers) {
        g_autoptr(GHashTable) records = g_hash_table_new(NULL, NULL);
        HlslPacker packer = {.shader = shader,
                             .model = model,
                             .target = target,
                             .packing = packing_of(buffer->kind, target),
                             /* Nothing shows what the includers of a file with no function read. */
                             .is_used = !shader->has_functions || !buffer->variable ||
                                        g_hash_table_contains(shader->uses, buffer->variable),
                             .uses_all = buffer->is_written || !shader->has_functions,
                             .records = records};
        Block block = block_of(&packer, buffer);
        g_array_append_val(model->blocks, block);
    }
}
