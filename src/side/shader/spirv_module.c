#include "side/shader/spirv_module.h"

enum { MAGIC = 0x07230203, HEADER_WORDS = 5, LAST_CORE_TYPE = 38, FIRST_CORE_TYPE = 19 };

enum {
    DECORATION_SPEC_ID = 1,
    DECORATION_BLOCK = 2,
    DECORATION_BUFFER_BLOCK = 3,
    DECORATION_ROW_MAJOR = 4,
    DECORATION_ARRAY_STRIDE = 6,
    DECORATION_MATRIX_STRIDE = 7,
    DECORATION_LOCATION = 30,
    DECORATION_BINDING = 33,
    DECORATION_SET = 34,
    DECORATION_OFFSET = 35,
};

static void id_free(void *data)
{
    SpirvId *id = data;
    if (id->members)
        g_hash_table_unref(id->members);
    g_free(id);
}

void spirv_free(SpirvModule *module)
{
    g_hash_table_unref(module->ids);
    g_array_unref(module->instructions);
    g_free(module->words);
    g_free(module);
}

SpirvId *spirv_id(const SpirvModule *module, uint32_t number)
{
    SpirvId *id = g_hash_table_lookup(module->ids, GUINT_TO_POINTER(number));
    if (!id) {
        id = g_new0(SpirvId, 1);
        g_hash_table_insert(module->ids, GUINT_TO_POINTER(number), id);
    }
    return id;
}

SpirvMember *spirv_member(SpirvId *record, uint32_t index)
{
    if (!record->members)
        record->members = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    SpirvMember *member = g_hash_table_lookup(record->members, GUINT_TO_POINTER(index));
    if (!member) {
        member = g_new0(SpirvMember, 1);
        g_hash_table_insert(record->members, GUINT_TO_POINTER(index), member);
    }
    return member;
}

SpirvId *spirv_shared_pointee(const SpirvModule *module, const SpirvId *pointer)
{
    uint32_t storage = operand(&pointer->definition, 1);
    bool shared = storage == STORAGE_UNIFORM || storage == STORAGE_PUSH_CONSTANT || storage == STORAGE_BUFFER ||
                  storage == STORAGE_SHADER_RECORD || storage == STORAGE_PHYSICAL_BUFFER;
    if (pointer->definition.opcode != OP_TYPE_POINTER || !shared)
        return NULL;
    return spirv_id(module, operand(&pointer->definition, 2));
}

/* The text that starts at this operand, four bytes to a word with the first one lowest. NULL if it is empty. */
static const char *text_at(const Instruction *instruction, unsigned first)
{
    g_autoptr(GString) text = g_string_new("");
    for (unsigned i = 4 * first; i < 4 * instruction->count; i++) {
        char byte = (char)(instruction->operands[i / 4] >> (i % 4 * 8));
        if (!byte)
            break;
        g_string_append_c(text, g_ascii_iscntrl(byte) ? '?' : byte);
    }
    g_autofree char *valid = g_utf8_make_valid(text->str, -1);
    return text->len ? intern(valid) : NULL;
}

static void decorate(SpirvId *id, uint32_t decoration, uint32_t value)
{
    id->block |= decoration == DECORATION_BLOCK;
    id->buffer_block |= decoration == DECORATION_BUFFER_BLOCK;
    if (decoration == DECORATION_ARRAY_STRIDE)
        id->array_stride = value;
    if (decoration == DECORATION_SET)
        id->set = value;
    if (decoration == DECORATION_BINDING || decoration == DECORATION_LOCATION || decoration == DECORATION_SPEC_ID) {
        id->has_slot = true;
        id->slot = value;
    }
}

static void decorate_member(SpirvMember *member, uint32_t decoration, uint32_t value)
{
    member->row_major |= decoration == DECORATION_ROW_MAJOR;
    if (decoration == DECORATION_MATRIX_STRIDE)
        member->matrix_stride = value;
    if (decoration == DECORATION_OFFSET) {
        member->has_offset = true;
        member->offset = value;
    }
}

/* The id that the instruction defines, if it is one that layouts or uses depend on; else 0. */
static uint32_t defined_id(const Instruction *instruction)
{
    switch (instruction->opcode) {
    case OP_CONSTANT:
    case OP_SPEC_CONSTANT_TRUE:
    case OP_SPEC_CONSTANT_FALSE:
    case OP_SPEC_CONSTANT:
    case OP_FUNCTION:
    case OP_FUNCTION_PARAMETER:
    case OP_FUNCTION_CALL:
    case OP_VARIABLE:
    case OP_LOAD:
    case OP_ACCESS_CHAIN:
    case OP_IN_BOUNDS_ACCESS_CHAIN:
    case OP_PTR_ACCESS_CHAIN:
    case OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
    case OP_COMPOSITE_EXTRACT:
    case OP_COPY_OBJECT:
    case OP_CONVERT_U_TO_PTR:
    case OP_CONVERT_PTR_TO_U:
    case OP_I_ADD:
    case OP_I_MUL:
    case OP_BITCAST:
    case OP_SELECT:
    case OP_PHI:
        return operand(instruction, 1);
    case OP_TYPE_UNTYPED_POINTER:
        return operand(instruction, 0);
    default:
        if (instruction->opcode >= FIRST_CORE_TYPE && instruction->opcode <= LAST_CORE_TYPE)
            return operand(instruction, 0);
        return 0;
    }
}

static bool take_note(SpirvModule *module, const Instruction *instruction, GError **error)
{
    uint32_t first = operand(instruction, 0), second = operand(instruction, 1);
    if (instruction->opcode == OP_NAME)
        spirv_id(module, first)->name = text_at(instruction, 1);
    else if (instruction->opcode == OP_MEMBER_NAME)
        spirv_member(spirv_id(module, first), second)->name = text_at(instruction, 2);
    else if (instruction->opcode == OP_DECORATE)
        decorate(spirv_id(module, first), second, operand(instruction, 2));
    else if (instruction->opcode == OP_MEMBER_DECORATE)
        decorate_member(spirv_member(spirv_id(module, first), second), operand(instruction, 2),
                        operand(instruction, 3));
    uint32_t number = defined_id(instruction), bound = module->words[3];
    if (!number)
        return true;
    SpirvId *id = spirv_id(module, number);
    if (number >= bound)
        return FAIL(error, "its id %u is past the bound of %u", number, bound);
    if (id->definition.opcode)
        return FAIL(error, "it defines the id %u twice", number);
    id->definition = *instruction;
    return true;
}

static bool split_instructions(SpirvModule *module, size_t count, GError **error)
{
    for (size_t at = HEADER_WORDS; at < count;) {
        unsigned length = module->words[at] >> 16;
        if (!length)
            return FAIL(error, "the instruction at byte %zu has no length", 4 * at);
        if (length > count - at)
            return FAIL(error, "it ends inside the instruction at byte %zu", 4 * at);
        Instruction instruction = {module->words[at] & 0xFFFF, length - 1, module->words + at + 1};
        g_array_append_val(module->instructions, instruction);
        if (!take_note(module, &instruction, error))
            return false;
        at += length;
    }
    return true;
}

/* A file may be cut between two instructions. Functions come last, so one of them is then missing or open. */
static bool is_whole(const SpirvModule *module)
{
    bool has_function = false, in_function = false;
    FOR_EACH_VALUE (const Instruction, instruction, module->instructions) {
        if (instruction->opcode == OP_FUNCTION || instruction->opcode == OP_FUNCTION_END)
            in_function = instruction->opcode == OP_FUNCTION;
        has_function |= in_function;
        if (instruction->opcode != OP_ENTRY_POINT && instruction->opcode != OP_FUNCTION_CALL)
            continue;
        uint32_t function = operand(instruction, instruction->opcode == OP_ENTRY_POINT ? 1 : 2);
        if (spirv_id(module, function)->definition.opcode != OP_FUNCTION)
            return false;
    }
    return has_function && !in_function;
}

static bool read_words(SpirvModule *module, size_t size, GError **error)
{
    size_t count = size / 4;
    if (count && module->words[0] == GUINT32_SWAP_LE_BE(MAGIC))
        for (size_t i = 0; i < count; i++)
            module->words[i] = GUINT32_SWAP_LE_BE(module->words[i]);
    if (!count || module->words[0] != MAGIC)
        return FAIL(error, "it does not start with SPIR-V's magic number");
    if (size % 4)
        return FAIL(error, "its length of %zu bytes is no multiple of 4", size);
    if (!split_instructions(module, count, error))
        return false;
    return is_whole(module) || FAIL(error, "it ends before its code does");
}

SpirvModule *spirv_parse(const void *bytes, size_t size, GError **error)
{
    g_autoptr(SpirvModule) module = g_new(SpirvModule, 1);
    *module = (SpirvModule){g_memdup2(bytes, size), g_array_new(false, false, sizeof(Instruction)),
                            g_hash_table_new_full(NULL, NULL, NULL, id_free)};
    return read_words(module, size, error) ? g_steal_pointer(&module) : NULL;
}
