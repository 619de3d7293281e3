#include "reader/read/kernel_table.h"

#include "reader/read/llvm.h"

static void kernel_table_free(void *data)
{
    KernelTable *table = data;
    if (table->slots)
        g_array_unref(table->slots);
    g_free(table);
}

GPtrArray *kernel_tables_new(void)
{
    return g_ptr_array_new_with_free_func(kernel_table_free);
}

KernelTable *kernel_tables_add(GPtrArray *tables, const char *symbol)
{
    KernelTable *table = g_new(KernelTable, 1);
    *table = (KernelTable){.symbol = intern(symbol)};
    g_ptr_array_add(tables, table);
    return table;
}

void kernel_table_add_slot(KernelTable *table, uint64_t offset, uint64_t size)
{
    Slot slot = {offset, size};
    if (!table->slots)
        table->slots = g_array_new(false, false, sizeof(Slot));
    g_array_append_val(table->slots, slot);
}

static void add_kernel(const char *symbol, void *tables)
{
    kernel_tables_add(tables, symbol);
}

static void add_parameter(uint64_t offset, uint64_t size, void *context)
{
    GPtrArray *tables = context;
    kernel_table_add_slot(tables->pdata[tables->len - 1], offset, size);
}

bool kernel_tables_from_amdgpu(GPtrArray *tables, GBytes *object, GError **error)
{
    return amdgpu_visit_kernels(object, add_kernel, add_parameter, tables, error);
}

/* _ZN29_GLOBAL__N__c2de202b_4_a_cu_k2akEv becomes _ZN12_GLOBAL__N_12akEv, as other compilers write it. */
const char *symbol_normalize(const char *symbol)
{
    g_autoptr(GString) plain = g_string_new("");
    for (;;) {
        g_autoptr(GMatchInfo) match = NULL;
        int start = 0, digits_end = 0;
        if (!g_regex_match(pattern("(\\d+)_(GLOBAL__N_|INTERNAL)_[0-9a-f]{8}_"), symbol, 0, &match))
            return intern(g_string_append(plain, symbol)->str);
        g_match_info_fetch_pos(match, 1, &start, &digits_end);
        size_t length = g_ascii_strtoull(symbol + start, NULL, 10);
        g_string_append(g_string_append_len(plain, symbol, start), "12_GLOBAL__N_1");
        symbol += digits_end + strnlen(symbol + digits_end, length);
    }
}

GPtrArray *symbol_parameter_types(const char *symbol)
{
    GPtrArray *spellings = g_ptr_array_new();
    text_capture_all(text_capture(symbol_parameters(symbol), "\\A\\((.*)\\)\\z"),
                     " ?((?:[^,<>()]++|([<(](?:[^<>()]++|(?2))*[>)]))+)", spellings);
    return spellings;
}
