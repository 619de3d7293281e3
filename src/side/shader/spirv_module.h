/* A SPIR-V module, as far as layouts need it. The numbers are those of the SPIR-V specification. */
#pragma once

#include "model/layout.h"

typedef enum {
    OP_NAME = 5,
    OP_MEMBER_NAME = 6,
    OP_LINE = 8,
    OP_ENTRY_POINT = 15,
    OP_TYPE_BOOL = 20,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_MATRIX = 24,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_RUNTIME_ARRAY = 29,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT_TRUE = 48,
    OP_SPEC_CONSTANT_FALSE = 49,
    OP_SPEC_CONSTANT = 50,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_LOAD = 61,
    OP_STORE = 62,
    OP_COPY_MEMORY = 63,
    OP_ACCESS_CHAIN = 65,
    OP_IN_BOUNDS_ACCESS_CHAIN = 66,
    OP_PTR_ACCESS_CHAIN = 67,
    OP_ARRAY_LENGTH = 68,
    OP_IN_BOUNDS_PTR_ACCESS_CHAIN = 70,
    OP_DECORATE = 71,
    OP_MEMBER_DECORATE = 72,
    OP_VECTOR_SHUFFLE = 79,
    OP_COMPOSITE_EXTRACT = 81,
    OP_COPY_OBJECT = 83,
    OP_CONVERT_PTR_TO_U = 117,
    OP_CONVERT_U_TO_PTR = 120,
    OP_BITCAST = 124,
    OP_I_ADD = 128,
    OP_I_MUL = 132,
    OP_SELECT = 169,
    OP_PHI = 245,
    OP_TYPE_UNTYPED_POINTER = 4417,
} Opcode;

typedef enum {
    STORAGE_INPUT = 1,
    STORAGE_UNIFORM = 2,
    STORAGE_PUSH_CONSTANT = 9,
    STORAGE_BUFFER = 12,
    STORAGE_SHADER_RECORD = 5343,
    STORAGE_PHYSICAL_BUFFER = 5349,
} StorageClass;

typedef struct {
    uint32_t opcode;
    unsigned count; /* of its operands */
    const uint32_t *operands;
} Instruction;

/* 0, which is no id, past the last. */
static inline uint32_t operand(const Instruction *instruction, unsigned index)
{
    return index < instruction->count ? instruction->operands[index] : 0;
}

typedef struct {
    const char *name;
    bool has_offset, row_major;
    uint32_t offset, matrix_stride;
    unsigned used;                       /* as Member has it */
    bool cast_to_float, cast_to_integer; /* the code takes its bits for such a number */
} SpirvMember;

typedef struct {
    Instruction definition; /* its opcode is 0 unless it is a type, a constant, or a value that may be a pointer */
    const char *name;
    uint32_t array_stride, set;
    uint32_t slot; /* a block's binding, an input's location, or a specialization constant's id */
    bool has_slot, block, buffer_block;
    GHashTable *members; /* index -> SpirvMember */
} SpirvId;

typedef struct {
    uint32_t *words;
    GArray *instructions; /* Instruction */
    GHashTable *ids;      /* number -> SpirvId */
} SpirvModule;

/* spirv_module.c */
SpirvModule *spirv_parse(const void *bytes, size_t size, GError **error);
void spirv_free(SpirvModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpirvModule, spirv_free)
/* Neither is ever NULL: what the module says nothing of is empty. */
SpirvId *spirv_id(const SpirvModule *module, uint32_t number);
SpirvMember *spirv_member(SpirvId *record, uint32_t index);
/* The type that a pointer type leads to, if that is in memory which a host shares; else NULL. */
SpirvId *spirv_shared_pointee(const SpirvModule *module, const SpirvId *pointer);

/* What defines the id that is this operand. */
static inline const Instruction *spirv_operand(const SpirvModule *module, const Instruction *instruction,
                                               unsigned index)
{
    return &spirv_id(module, operand(instruction, index))->definition;
}

/* spirv.c: NULL unless the id is the type of a number or of a vector */
Type *spirv_number_type(SpirvModule *module, Model *model, uint32_t number);

/* spirv_inputs.c: adds the vertex inputs and specialization constants to the model's blocks, and gives all their stages
 */
void spirv_add_inputs(SpirvModule *module, Model *model);

/* spirv_casts.c: notes the members, and the constants as their own first members, whose bits the code casts */
void spirv_mark_casts(SpirvModule *module);
/* Makes the numbers in the type raw, if they are cast to another kind. The host may then write either kind. */
void spirv_apply_casts(const SpirvMember *member, Type *type);

/* spirv_uses.c: sets `used` of each member that the code may read or write. An input counts as its own first member. */
void spirv_mark_uses(SpirvModule *module);
