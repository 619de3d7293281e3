/* SPIR-V's types as the model's. Offsets and strides are the module's own decorations: nothing is computed. */
#include "side/shader/spirv.h"

#include "side/shader/spirv_module.h"

#include <inttypes.h>

/* Real blocks are far inside these. The weight bounds the work of whatever walks a type's members as a tree. */
enum { DEEPEST_TYPE = 64, HEAVIEST_TYPE = 1 << 18, ARRAY_WEIGHT = 5, LARGEST_TYPE_BITS = 40 };

typedef struct {
    SpirvModule *module;
    Model *model;
    GHashTable *records; /* SpirvId -> Type */
    GHashTable *weights; /* Type -> its weight */
    GHashTable *heights; /* Type -> how deep it nests */
    const char *problem; /* of the block at hand: it is valid, and has no layout that we know */
    const char *damage;
} Converter;

static Type *convert(Converter *converter, uint32_t number, const SpirvMember *member, unsigned depth);

static Type *damaged(Converter *converter, const char *damage)
{
    converter->damage = damage;
    return NULL;
}

static uint64_t noted(GHashTable *table, const Type *type)
{
    return MAX(GPOINTER_TO_SIZE(g_hash_table_lookup(table, type)), 1);
}

static Type *within_limits(Converter *converter, Type *type, uint64_t weight, uint64_t height)
{
    if (weight > HEAVIEST_TYPE || height > DEEPEST_TYPE || type->size >> LARGEST_TYPE_BITS) {
        converter->problem = "it is too large";
        return NULL;
    }
    g_hash_table_insert(converter->weights, type, GSIZE_TO_POINTER(weight));
    g_hash_table_insert(converter->heights, type, GSIZE_TO_POINTER(height));
    return type;
}

/* The name in the source. DXC writes "type.PushConstant.Paint", and Slang "Paint_std430". */
static const char *source_name(const char *name)
{
    return text_capture(name, "\\A(?:type\\.(?:\\w+\\.)?)?(.+?)(?:_(?:std140|std430|natural|scalar|c|default))?\\z");
}

static Type *scalar_type(Converter *converter, const Instruction *definition)
{
    uint32_t bits = operand(definition, 1);
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
        return damaged(converter, "a number has an impossible width");
    Type *type = model_add_type(converter->model, TYPE_SCALAR);
    type->size = bits / 8;
    const char *base = "float";
    type->encoding = ENCODING_FLOAT;
    if (definition->opcode == OP_TYPE_INT) {
        base = operand(definition, 2) ? "int" : "uint";
        type->encoding = operand(definition, 2) ? ENCODING_SIGNED : ENCODING_UNSIGNED;
    }
    if (bits == 64 && type->encoding == ENCODING_FLOAT)
        type->name = intern("double");
    else
        type->name = bits == 32 ? intern(base) : intern_format("%s%u_t", base, bits);
    return type;
}

/* What GLSL writes before "vec" and "mat": "", "d", "u", "f16". */
static const char *prefix_of(const Type *scalar)
{
    if (scalar->size == 4 && scalar->encoding == ENCODING_FLOAT)
        return "";
    if (scalar->size == 4 || g_str_equal(scalar->name, "double"))
        return intern_span(scalar->name, 1);
    return intern_format("%c%" PRIu64, *scalar->name, 8 * scalar->size);
}

static Type *vector_of(Converter *converter, Type *scalar, uint64_t count)
{
    if (!scalar)
        return NULL;
    if (scalar->kind != TYPE_SCALAR || count < 2 || count > 16)
        return damaged(converter, "a vector or a matrix has an impossible shape");
    Type *type = model_add_type(converter->model, TYPE_VECTOR);
    type->name = intern_format("%svec%" PRIu64, prefix_of(scalar), count);
    type->target = scalar;
    type->count = count;
    type->size = count * scalar->size;
    return type;
}

static Type *array_of(Converter *converter, Type *element, uint64_t count, uint64_t stride)
{
    if (!element)
        return NULL;
    if (!stride) {
        converter->problem = "an array or a matrix in it has no stride";
        return NULL;
    }
    Type *type = model_add_type(converter->model, TYPE_ARRAY);
    type->target = element;
    type->count = count;
    type->stride = stride;
    type->size = count * stride;
    /* SPIR-V gives a struct no size. Only an array shows how much room it takes. */
    if (element->kind == TYPE_STRUCT)
        element->size = MAX(element->size, stride);
    return within_limits(converter, type, ARRAY_WEIGHT * noted(converter->weights, element),
                         noted(converter->heights, element) + 1);
}

/* In memory, it is an array of its columns or of its rows. */
static Type *matrix_type(Converter *converter, const Instruction *definition, const SpirvMember *member, unsigned depth)
{
    const Type *column = convert(converter, operand(definition, 1), member, depth);
    uint64_t columns = operand(definition, 2);
    if (!column)
        return NULL;
    if (column->kind != TYPE_VECTOR || columns < 2 || columns > 4)
        return damaged(converter, "a vector or a matrix has an impossible shape");
    Type *line = vector_of(converter, column->target, member->row_major ? columns : column->count);
    Type *type = array_of(converter, line, member->row_major ? column->count : columns, member->matrix_stride);
    if (!type)
        return NULL;
    type->matrix = true;
    type->name = intern_format("%smat%" PRIu64, prefix_of(column->target), columns);
    if (columns != column->count)
        type->name = intern_format("%sx%" PRIu64, type->name, column->count);
    return type;
}

/* A specialization constant has its default value. A length that is computed from one is not known, and is 0. */
static Type *array_type(Converter *converter, const SpirvId *array, const SpirvMember *member, unsigned depth)
{
    const Instruction *length = &spirv_id(converter->module, operand(&array->definition, 2))->definition;
    bool known = length->opcode == OP_CONSTANT || length->opcode == OP_SPEC_CONSTANT;
    Type *element = convert(converter, operand(&array->definition, 1), member, depth);
    Type *type = array_of(converter, element, known ? operand(length, 2) : 0, array->array_stride);
    if (type)
        type->resizable = length->opcode != OP_CONSTANT;
    return type;
}

/* Slang puts each matrix and each array into a struct of its own. */
static Type *unwrap(Type *record)
{
    if (type_member_count(record) != 1 || !text_matches(record->name, "\\A_(MatrixStorage|Array)_"))
        return record;
    Type *content = type_member_at(record, 0)->type;
    if (content->kind == TYPE_ARRAY && content->target->kind == TYPE_VECTOR && !content->matrix) {
        content->name = text_capture(record->name, "\\A_MatrixStorage_([a-z0-9]+)");
        content->matrix = content->name != NULL;
    }
    return content;
}

static Type *record_type(Converter *converter, SpirvId *id, unsigned depth)
{
    Type *record = g_hash_table_lookup(converter->records, id);
    if (record)
        return record;
    record = model_add_type(converter->model, TYPE_STRUCT);
    record->name = source_name(id->name);
    uint64_t weight = 1, height = 0;
    for (unsigned i = 1; i < id->definition.count; i++) {
        const SpirvMember *member = spirv_member(id, i - 1);
        Type *type = convert(converter, operand(&id->definition, i), member, depth);
        if (!type)
            return NULL;
        if (!member->has_offset) {
            converter->problem = "a member of it has no fixed offset";
            return NULL;
        }
        spirv_apply_casts(member, type);
        Member added = {
            .name = member->name, .type = type, .bit_offset = 8 * (uint64_t)member->offset, .used = member->used};
        type_add_member(record, added);
        record->size = MAX(record->size, member->offset + type->size);
        weight += noted(converter->weights, type);
        height = MAX(height, noted(converter->heights, type));
    }
    if (!within_limits(converter, record, weight, height + 1))
        return NULL;
    g_hash_table_insert(converter->records, id, unwrap(record));
    return g_hash_table_lookup(converter->records, id);
}

/* What it points to is a block of its own. */
static Type *address_type(Converter *converter)
{
    Type *type = model_add_type(converter->model, TYPE_SCALAR);
    type->name = intern("buffer reference");
    type->encoding = ENCODING_UNSIGNED;
    type->size = 8;
    return type;
}

/* `member` is the one that has the type: a matrix's stride is a decoration of that. NULL sets a problem or damage. */
static Type *convert(Converter *converter, uint32_t number, const SpirvMember *member, unsigned depth)
{
    SpirvId *id = spirv_id(converter->module, number);
    const Instruction *definition = &id->definition;
    if (++depth > DEEPEST_TYPE)
        return damaged(converter, "a type holds itself, or nests too deep");
    switch (definition->opcode) {
    case OP_TYPE_INT:
    case OP_TYPE_FLOAT:
        return scalar_type(converter, definition);
    case OP_TYPE_VECTOR:
        return vector_of(converter, convert(converter, operand(definition, 1), member, depth), operand(definition, 2));
    case OP_TYPE_MATRIX:
        return matrix_type(converter, definition, member, depth);
    case OP_TYPE_ARRAY:
    case OP_TYPE_RUNTIME_ARRAY:
        return array_type(converter, id, member, depth);
    case OP_TYPE_STRUCT:
        return record_type(converter, id, depth);
    case OP_TYPE_POINTER:
    case OP_TYPE_UNTYPED_POINTER:
        return address_type(converter);
    default:
        if (!number || number >= converter->module->words[3])
            return damaged(converter, "a member's type is not defined");
        converter->problem = "it holds a type that has no layout in memory";
        return NULL;
    }
}

Type *spirv_number_type(SpirvModule *module, Model *model, uint32_t number)
{
    Converter converter = {.module = module, .model = model};
    const Instruction *definition = &spirv_id(module, number)->definition;
    const Instruction *scalar =
        definition->opcode == OP_TYPE_VECTOR ? spirv_operand(module, definition, 1) : definition;
    if (scalar->opcode != OP_TYPE_INT && scalar->opcode != OP_TYPE_FLOAT)
        return NULL;
    return convert(&converter, number, NULL, 0);
}

/* `uniform Scene { ... } scenes[4];` is four buffers, and no array in memory. */
static SpirvId *without_arrays(const SpirvModule *module, SpirvId *type)
{
    for (unsigned depth = 0; depth < DEEPEST_TYPE; depth++)
        if (type->definition.opcode == OP_TYPE_ARRAY || type->definition.opcode == OP_TYPE_RUNTIME_ARRAY)
            type = spirv_id(module, operand(&type->definition, 1));
    return type;
}

/* Notes the struct that a pointer type leads to as a block, unless it is one already. */
static void note_block(const SpirvModule *module, GHashTable *blocks, uint32_t pointer_type, const SpirvId *variable)
{
    const SpirvId *pointer = spirv_id(module, pointer_type);
    SpirvId *pointee = spirv_shared_pointee(module, pointer);
    SpirvId *record = pointee ? without_arrays(module, pointee) : NULL;
    if (!record || record->definition.opcode != OP_TYPE_STRUCT || g_hash_table_contains(blocks, record))
        return;
    uint32_t storage = operand(&pointer->definition, 1);
    Block *block = g_new(Block, 1);
    *block = (Block){.kind = BLOCK_STORAGE, .name = source_name(record->name), .variable = variable->name};
    block->binding = variable->has_slot ? (int64_t)variable->slot : NOT_CONSTANT;
    if (storage == STORAGE_PUSH_CONSTANT)
        block->kind = BLOCK_PUSH_CONSTANT;
    else if (storage == STORAGE_PHYSICAL_BUFFER)
        block->kind = BLOCK_REFERENCE;
    else if (storage == STORAGE_UNIFORM && !record->buffer_block)
        block->kind = BLOCK_UNIFORM;
    /* HLSL's StructuredBuffer<Light> has the name of its element, or none of its own. */
    if (variable->name && text_matches(record->name, "\\A(type\\.)?\\w*(Structured|ByteAddress)Buffer\\b"))
        block->name = variable->name;
    if (!block->name && block->kind == BLOCK_PUSH_CONSTANT)
        block->name = intern("push_constant");
    else if (!block->name && block->kind != BLOCK_REFERENCE)
        block->name = intern_format("set%u_binding%u", variable->set, variable->slot);
    g_hash_table_insert(blocks, record, block);
}

/* SpirvId -> Block. A buffer reference has no variable: it is a member, or is made from a number. */
static GHashTable *find_blocks(const SpirvModule *module)
{
    GHashTable *blocks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const SpirvId none = {0};
    FOR_EACH_VALUE (const Instruction, instruction, module->instructions) {
        if (instruction->opcode == OP_VARIABLE)
            note_block(module, blocks, operand(instruction, 0), spirv_id(module, operand(instruction, 1)));
        if (instruction->opcode == OP_CONVERT_U_TO_PTR || instruction->opcode == OP_BITCAST)
            note_block(module, blocks, operand(instruction, 0), &none);
        if (instruction->opcode == OP_TYPE_POINTER && operand(instruction, 1) == STORAGE_PHYSICAL_BUFFER &&
            spirv_id(module, operand(instruction, 2))->block)
            note_block(module, blocks, operand(instruction, 0), &none);
        for (unsigned i = 1; instruction->opcode == OP_TYPE_STRUCT && i < instruction->count; i++)
            note_block(module, blocks, operand(instruction, i), &none);
    }
    return blocks;
}

/* With untyped pointers, only its decorations show that a struct is a block. Those of a stage's inputs and outputs
 * have no offsets, or else a pointer type. */
static void find_untyped_blocks(const SpirvModule *module, GHashTable *blocks)
{
    g_autoptr(GHashTable) pointed_to = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const Instruction, instruction, module->instructions)
        if (instruction->opcode == OP_TYPE_POINTER)
            g_hash_table_add(pointed_to, without_arrays(module, spirv_id(module, operand(instruction, 2))));
    FOR_EACH_VALUE (const Instruction, instruction, module->instructions) {
        if (instruction->opcode != OP_TYPE_STRUCT)
            continue;
        SpirvId *record = spirv_id(module, operand(instruction, 0));
        if (!record->block || !spirv_member(record, 0)->has_offset || g_hash_table_contains(pointed_to, record))
            continue;
        Block block = {.kind = BLOCK_STORAGE, .name = source_name(record->name), .binding = NOT_CONSTANT};
        g_hash_table_insert(blocks, record, g_memdup2(&block, sizeof block));
    }
}

/* glslang makes `sparks[i]` a sum of the address and a product, and Slang gives the pointer's type a stride. */
static void find_strides(const SpirvModule *module, GHashTable *blocks)
{
    FOR_EACH_VALUE (const Instruction, instruction, module->instructions) {
        if (instruction->opcode != OP_CONVERT_U_TO_PTR && instruction->opcode != OP_PTR_ACCESS_CHAIN)
            continue;
        const Instruction *base = spirv_operand(module, instruction, 2);
        const Instruction *address = spirv_operand(module, base, 2), *product = spirv_operand(module, base, 3);
        bool is_sum = base->opcode == OP_I_ADD && address->opcode == OP_CONVERT_PTR_TO_U &&
                      product->opcode == OP_I_MUL && spirv_operand(module, product, 3)->opcode == OP_CONSTANT;
        const SpirvId *pointer = spirv_id(module, operand(is_sum ? spirv_operand(module, address, 2) : base, 0));
        Block *block = g_hash_table_lookup(blocks, spirv_shared_pointee(module, pointer));
        if (block && is_sum && pointer == spirv_id(module, operand(instruction, 0)))
            block->stride = operand(spirv_operand(module, product, 3), 2);
        else if (block && instruction->opcode == OP_PTR_ACCESS_CHAIN)
            block->stride = pointer->array_stride;
    }
}

bool spirv_read_blocks(const void *bytes, size_t size, Model *model, GError **error)
{
    g_autoptr(SpirvModule) module = spirv_parse(bytes, size, error);
    if (!module)
        return false;
    spirv_mark_uses(module);
    spirv_mark_casts(module);
    g_autoptr(GHashTable) found = find_blocks(module);
    find_untyped_blocks(module, found);
    find_strides(module, found);
    g_autoptr(GHashTable) records = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) weights = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) heights = g_hash_table_new(NULL, NULL);
    model->blocks = g_array_new(false, false, sizeof(Block));
    FOR_EACH_VALUE (const Instruction, instruction, module->instructions) {
        if (instruction->opcode != OP_TYPE_STRUCT)
            continue;
        SpirvId *record = spirv_id(module, operand(instruction, 0));
        Block *block = g_hash_table_lookup(found, record);
        if (!block)
            continue;
        Converter converter = {module, model, records, weights, heights, NULL, NULL};
        block->type = record_type(&converter, record, 0);
        block->problem = converter.problem;
        if (converter.damage)
            return FAIL(error, "%s", converter.damage);
        if (!block->name)
            block->name = intern_format("block%u", model->blocks->len);
        /* A pointer to one of Slang's wrappers leads to plain numbers. */
        if (!block->type || block->type->kind == TYPE_STRUCT)
            g_array_append_val(model->blocks, *block);
    }
    spirv_add_inputs(module, model);
    return true;
}
