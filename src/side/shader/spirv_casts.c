/* With uintBitsToFloat(push.bits), a shader reads the float that its host has written into a `uint`. */
#include "side/shader/spirv_module.h"

/* The last member that an access chain goes through, or else the one that it starts from. */
static SpirvMember *member_reached(const SpirvModule *module, const Instruction *chain, SpirvMember *member)
{
    SpirvId *type = spirv_shared_pointee(module, spirv_id(module, operand(spirv_operand(module, chain, 2), 0)));
    for (unsigned i = 3; type && i < chain->count; i++) {
        uint32_t index = type->definition.opcode == OP_TYPE_STRUCT ? operand(spirv_operand(module, chain, i), 2) : 0;
        if (type->definition.opcode == OP_TYPE_STRUCT)
            member = spirv_member(type, index);
        type = spirv_id(module, operand(&type->definition, index + 1));
    }
    return member;
}

void spirv_mark_casts(SpirvModule *module)
{
    g_autoptr(GHashTable) origins = g_hash_table_new(NULL, NULL); /* the id of a pointer or a value -> SpirvMember */
    FOR_EACH_VALUE (const Instruction, instruction, module->instructions) {
        void *result = GUINT_TO_POINTER(operand(instruction, 1));
        SpirvMember *origin = g_hash_table_lookup(origins, GUINT_TO_POINTER(operand(instruction, 2)));
        if (instruction->opcode == OP_SPEC_CONSTANT) {
            g_hash_table_insert(origins, result, spirv_member(spirv_id(module, operand(instruction, 1)), 0));
        } else if (instruction->opcode == OP_ACCESS_CHAIN) {
            g_hash_table_insert(origins, result, member_reached(module, instruction, origin));
        } else if (instruction->opcode == OP_LOAD || instruction->opcode == OP_COMPOSITE_EXTRACT ||
                   instruction->opcode == OP_VECTOR_SHUFFLE) {
            g_hash_table_insert(origins, result, origin);
        } else if (instruction->opcode == OP_BITCAST && origin) {
            const Instruction *type = spirv_operand(module, instruction, 0);
            if (type->opcode == OP_TYPE_VECTOR)
                type = spirv_operand(module, type, 1);
            origin->cast_to_float |= type->opcode == OP_TYPE_FLOAT;
            origin->cast_to_integer |= type->opcode == OP_TYPE_INT;
        }
    }
}

void spirv_apply_casts(const SpirvMember *member, Type *type)
{
    while (type->target)
        type = type->target;
    if (type->kind == TYPE_SCALAR &&
        (type->encoding == ENCODING_FLOAT ? member->cast_to_integer : member->cast_to_float))
        type->encoding = ENCODING_RAW;
}
