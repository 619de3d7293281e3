/* What a shader takes from its host apart from memory: vertex inputs and specialization constants. */
#include "side/shader/spirv_module.h"

#include "model/block.h"

/* No driver has nearly so many. */
enum { MOST_LOCATIONS = 256, MODEL_VERTEX = 0 };

/* An execution model as a bit of VkShaderStageFlags, or 0. */
static unsigned stage_flag(uint32_t model)
{
    enum { LAST_CORE_MODEL = 5 };
    static const struct {
        uint32_t model;
        unsigned flag;
    } extended[] = {{5267, 0x40},  {5364, 0x40},  {5268, 0x80},  {5365, 0x80},   {5313, 0x100},
                    {5315, 0x200}, {5316, 0x400}, {5317, 0x800}, {5314, 0x1000}, {5318, 0x2000}};
    for (size_t i = 0; i < G_N_ELEMENTS(extended); i++)
        if (extended[i].model == model)
            return extended[i].flag;
    return model <= LAST_CORE_MODEL ? 1U << model : 0;
}

/* A matrix has a location for each column, and an array for each element. Each is an input of its own. */
static void add_input(SpirvModule *module, Model *model, SpirvId *variable)
{
    uint32_t type = operand(spirv_operand(module, &variable->definition, 0), 2);
    uint64_t count = 1;
    const Instruction *definition = &spirv_id(module, type)->definition;
    if (definition->opcode == OP_TYPE_ARRAY) {
        count = operand(spirv_operand(module, definition, 2), 2);
        type = operand(definition, 1);
        definition = spirv_operand(module, definition, 1);
    }
    if (definition->opcode == OP_TYPE_MATRIX) {
        count *= operand(definition, 2);
        type = operand(definition, 1);
    }
    /* DXC writes "in.var.NORMAL0". */
    const char *name = text_capture(variable->name, "\\A(?:in\\.var\\.)?(.+)");
    Block input = {.kind = BLOCK_VERTEX_INPUT,
                   .name = name ? name : intern_format("location%u", variable->slot),
                   .type = spirv_number_type(module, model, type),
                   .binding = variable->slot,
                   .used = spirv_member(variable, 0)->used};
    if (!input.type)
        input.problem = "it is no number, vector or matrix";
    if (count > 1 && input.used)
        input.used = USED_WHOLE;
    input.variable = input.name;
    for (unsigned i = 0; i < MIN(count, MOST_LOCATIONS); i++) {
        if (count > 1)
            input.name = intern_format("%s[%u]", input.variable, i);
        g_array_append_val(model->blocks, input);
        /* A dvec3 and a dvec4 take two. */
        input.binding += input.type && input.type->size > 16 ? 2 : 1;
    }
}

/* The variables of an entry point follow its name, whose last word ends in a zero byte. */
static void add_inputs_of(SpirvModule *module, Model *model, const Instruction *entry, GHashTable *added)
{
    unsigned at = 2;
    while (operand(entry, at) >> 24)
        at++;
    for (at++; at < entry->count; at++) {
        SpirvId *variable = spirv_id(module, operand(entry, at));
        if (variable->definition.opcode == OP_VARIABLE && operand(&variable->definition, 2) == STORAGE_INPUT &&
            variable->has_slot && g_hash_table_add(added, variable))
            add_input(module, model, variable);
    }
}

static void add_constant(SpirvModule *module, Model *model, const Instruction *definition)
{
    SpirvId *id = spirv_id(module, operand(definition, 1));
    Block constant = {.kind = BLOCK_CONSTANT,
                      .name = id->name ? id->name : intern_format("constant%u", id->slot),
                      .type = spirv_number_type(module, model, operand(definition, 0)),
                      .binding = id->slot,
                      .used = USED_WHOLE};
    constant.variable = constant.name;
    /* The host gives a VkBool32. */
    if (spirv_operand(module, definition, 0)->opcode == OP_TYPE_BOOL) {
        constant.type = model_add_type(model, TYPE_SCALAR);
        constant.type->name = intern("bool");
        constant.type->encoding = ENCODING_UNSIGNED;
        constant.type->size = 4;
    }
    if (!id->has_slot || !constant.type)
        return;
    spirv_apply_casts(spirv_member(id, 0), constant.type);
    g_array_append_val(model->blocks, constant);
}

void spirv_add_inputs(SpirvModule *module, Model *model)
{
    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    unsigned stages = 0;
    FOR_EACH_VALUE (const Instruction, instruction, module->instructions) {
        if (instruction->opcode == OP_ENTRY_POINT)
            stages |= stage_flag(operand(instruction, 0));
        if (instruction->opcode == OP_ENTRY_POINT && operand(instruction, 0) == MODEL_VERTEX)
            add_inputs_of(module, model, instruction, added);
        if (instruction->opcode >= OP_SPEC_CONSTANT_TRUE && instruction->opcode <= OP_SPEC_CONSTANT)
            add_constant(module, model, instruction);
    }
    FOR_EACH_VALUE (Block, block, model->blocks)
        block->stages = stages;
}
