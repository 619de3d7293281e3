#include "reader/read/left_out_parameters.h"

/* The record that the symbol names for this parameter, or NULL. */
static Type *find_record(const char *spelling, uint64_t size, const GArray *records, DwarfTypes *types)
{
    FOR_EACH_VALUE (const Die, record, records) {
        if (g_strcmp0(dwarf_qualified_name(*record), spelling) == 0 && dwarf_type(types, *record)->size == size)
            return dwarf_type(types, *record);
    }
    return NULL;
}

void left_out_parameters_restore(Type *parameters, const KernelTable *table, const GArray *records, DwarfTypes *types,
                                 Model *model)
{
    g_autoptr(GPtrArray) spellings = symbol_parameter_types(symbol_normalize(table->symbol));
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(Member));
    unsigned taken = 0;
    for (unsigned i = 0; i < table->slots->len; i++) {
        uint64_t size = g_array_index(table->slots, Slot, i).size;
        Type *type =
            spellings->len == table->slots->len ? find_record(spellings->pdata[i], size, records, types) : NULL;
        const Member *next = type_member_at(parameters, taken);
        if (next && next->type->size == size && (!type || type_resolve(next->type) == type)) {
            g_array_append_val(members, *next);
            taken++;
            continue;
        }
        /* Of two neighbours of one size, either may be the one that was left out. */
        if (!type && i > 0 && g_array_index(table->slots, Slot, i - 1).size == size)
            return;
        if (!type) {
            type = model_add_type(model, TYPE_OPAQUE);
            type->size = size;
        }
        g_array_append_val(members, ((Member){.type = type}));
    }
    if (taken != type_member_count(parameters))
        return;
    g_clear_pointer(&parameters->members, g_array_unref);
    parameters->members = g_steal_pointer(&members);
}
