/* Which members of its blocks a shader may touch. In doubt, a member counts as used.
 *
 *     %7 = OpAccessChain %ptr %ubo %int_1    a pointer to ubo's second member, a vec4
 *     %8 = OpLoad %vec4 %7                   its value
 *     %9 = OpVectorShuffle %vec3 %8 %8 0 1 2 only x, y and z are used */
#include "side/shader/spirv_module.h"

typedef struct {
    SpirvModule *module;
    GHashTable *chains;   /* the id of a pointer into a block -> the SpirvId of the type that it leads to */
    GHashTable *followed; /* ids of the pointers whose uses are known */
    GHashTable *pointers; /* the id of a pointer to an input, or to a member that is a vector -> SpirvMember */
    GHashTable *values;   /* the id of such a member's value -> SpirvMember */
    GHashTable *whole;    /* SpirvId: the types all of which are used */
} Uses;

static void use_whole(Uses *uses, SpirvId *outermost)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, outermost);
    FOR_EACH (SpirvId, type, pending) {
        const Instruction *definition = &type->definition;
        if (!g_hash_table_add(uses->whole, type))
            continue;
        if (definition->opcode == OP_TYPE_ARRAY || definition->opcode == OP_TYPE_RUNTIME_ARRAY)
            g_ptr_array_add(pending, spirv_id(uses->module, operand(definition, 1)));
        for (unsigned i = 1; definition->opcode == OP_TYPE_STRUCT && i < definition->count; i++) {
            spirv_member(type, i - 1)->used = USED_WHOLE;
            g_ptr_array_add(pending, spirv_id(uses->module, operand(definition, i)));
        }
    }
}

/* What a pointer into shared memory leads to, or NULL if the value is no such pointer. */
static SpirvId *pointee_of(const Uses *uses, uint32_t value)
{
    const Instruction *definition = &spirv_id(uses->module, value)->definition;
    return spirv_shared_pointee(uses->module, spirv_id(uses->module, operand(definition, 0)));
}

static void use_pointer(Uses *uses, uint32_t pointer)
{
    SpirvId *type = pointee_of(uses, pointer);
    SpirvMember *vector = g_hash_table_lookup(uses->pointers, GUINT_TO_POINTER(pointer));
    if (vector)
        vector->used = USED_WHOLE;
    if (type)
        use_whole(uses, type);
}

static void use_component(SpirvMember *vector, uint32_t index)
{
    if (vector)
        vector->used |= index < 16 ? 1U << index : USED_WHOLE;
}

static void use_everything(Uses *uses)
{
    FOR_EACH_VALUE (const Instruction, instruction, uses->module->instructions) {
        if (instruction->opcode == OP_TYPE_STRUCT)
            use_whole(uses, spirv_id(uses->module, operand(instruction, 0)));
        if (instruction->opcode == OP_VARIABLE)
            spirv_member(spirv_id(uses->module, operand(instruction, 1)), 0)->used = USED_WHOLE;
    }
}

/* False if the chain starts from a pointer that is not understood. */
static bool follow_chain(Uses *uses, const Instruction *chain)
{
    void *result = GUINT_TO_POINTER(operand(chain, 1)), *base = GUINT_TO_POINTER(operand(chain, 2));
    if (!pointee_of(uses, operand(chain, 1))) {
        const Instruction *index = &spirv_id(uses->module, operand(chain, 3))->definition;
        use_component(g_hash_table_lookup(uses->pointers, base),
                      index->opcode == OP_CONSTANT ? operand(index, 2) : UINT32_MAX);
        return true;
    }
    SpirvId *type = pointee_of(uses, operand(chain, 2));
    if (!type)
        return false;
    g_hash_table_add(uses->followed, base);
    SpirvMember *vector = g_hash_table_lookup(uses->pointers, base);
    bool steps_over = chain->opcode == OP_PTR_ACCESS_CHAIN || chain->opcode == OP_IN_BOUNDS_PTR_ACCESS_CHAIN;
    for (unsigned i = steps_over ? 4 : 3; i < chain->count; i++) {
        const Instruction *constant = &spirv_id(uses->module, operand(chain, i))->definition;
        uint32_t index = constant->opcode == OP_CONSTANT ? operand(constant, 2) : UINT32_MAX;
        use_component(g_steal_pointer(&vector), index);
        if (type->definition.opcode != OP_TYPE_STRUCT) {
            type = spirv_id(uses->module, operand(&type->definition, 1));
            continue;
        }
        if (index >= type->definition.count - 1)
            return false;
        SpirvMember *member = spirv_member(type, index);
        type = spirv_id(uses->module, operand(&type->definition, index + 1));
        if (type->definition.opcode == OP_TYPE_VECTOR)
            vector = member;
        else
            member->used = USED_WHOLE;
    }
    g_hash_table_insert(uses->chains, result, type);
    if (vector)
        g_hash_table_insert(uses->pointers, result, vector);
    return true;
}

static void follow_load(Uses *uses, const Instruction *load)
{
    void *pointer = GUINT_TO_POINTER(operand(load, 2));
    SpirvMember *vector = g_hash_table_lookup(uses->pointers, pointer);
    if (!vector) {
        use_pointer(uses, operand(load, 2));
        return;
    }
    g_hash_table_add(uses->followed, pointer);
    g_hash_table_insert(uses->values, GUINT_TO_POINTER(operand(load, 1)), vector);
}

static bool follow_pointers(Uses *uses, const Instruction *instruction)
{
    switch (instruction->opcode) {
    case OP_ACCESS_CHAIN:
    case OP_IN_BOUNDS_ACCESS_CHAIN:
    case OP_PTR_ACCESS_CHAIN:
    case OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
        return follow_chain(uses, instruction);
    case OP_VARIABLE:
        if (operand(instruction, 2) == STORAGE_INPUT)
            g_hash_table_insert(uses->pointers, GUINT_TO_POINTER(operand(instruction, 1)),
                                spirv_member(spirv_id(uses->module, operand(instruction, 1)), 0));
        return true;
    case OP_LOAD:
        follow_load(uses, instruction);
        return true;
    case OP_STORE:
        use_pointer(uses, operand(instruction, 0));
        return true;
    case OP_COPY_MEMORY:
        use_pointer(uses, operand(instruction, 0));
        use_pointer(uses, operand(instruction, 1));
        return true;
    case OP_ARRAY_LENGTH:
        g_hash_table_add(uses->followed, GUINT_TO_POINTER(operand(instruction, 2)));
        if (pointee_of(uses, operand(instruction, 2)))
            spirv_member(pointee_of(uses, operand(instruction, 2)), operand(instruction, 3))->used = USED_WHOLE;
        return true;
    default:
        return instruction->opcode != OP_TYPE_UNTYPED_POINTER;
    }
}

static SpirvMember *vector_at(const Uses *uses, const Instruction *instruction, unsigned index)
{
    return g_hash_table_lookup(uses->values, GUINT_TO_POINTER(operand(instruction, index)));
}

/* A shuffle numbers the components of its second vector after those of the first. */
static void follow_shuffle(const Uses *uses, const Instruction *shuffle)
{
    const Instruction *first = &spirv_id(uses->module, operand(shuffle, 2))->definition;
    uint32_t length = operand(&spirv_id(uses->module, operand(first, 0))->definition, 2);
    for (unsigned i = 4; i < shuffle->count; i++) {
        uint32_t index = operand(shuffle, i);
        if (index < length)
            use_component(vector_at(uses, shuffle, 2), index);
        else
            use_component(vector_at(uses, shuffle, 3), length ? index - length : UINT32_MAX);
    }
}

static void follow_values(const Uses *uses, const Instruction *instruction)
{
    if (instruction->opcode == OP_VECTOR_SHUFFLE)
        follow_shuffle(uses, instruction);
    else if (instruction->opcode == OP_COMPOSITE_EXTRACT)
        use_component(vector_at(uses, instruction, 2), operand(instruction, 3));
    else if (instruction->opcode != OP_LOAD && instruction->opcode != OP_LINE)
        for (unsigned i = 0; i < instruction->count; i++)
            use_component(vector_at(uses, instruction, i), UINT32_MAX);
}

void spirv_mark_uses(SpirvModule *module)
{
    g_autoptr(GHashTable) chains = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) pointers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) whole = g_hash_table_new(NULL, NULL);
    Uses uses = {module, chains, followed, pointers, values, whole};
    FOR_EACH_VALUE (const Instruction, instruction, module->instructions) {
        if (!follow_pointers(&uses, instruction)) {
            use_everything(&uses);
            return;
        }
    }
    bool in_code = false;
    FOR_EACH_VALUE (const Instruction, instruction, module->instructions) {
        in_code |= instruction->opcode == OP_FUNCTION;
        if (in_code)
            follow_values(&uses, instruction);
    }
    /* These went to an atomic operation, a function, or whatever else takes a pointer. */
    GHashTableIter chain;
    g_hash_table_iter_init(&chain, chains);
    for (void *pointer; g_hash_table_iter_next(&chain, &pointer, NULL);)
        if (!g_hash_table_contains(followed, pointer))
            use_pointer(&uses, GPOINTER_TO_UINT(pointer));
}
