#include "probe/code.h"

#include "base/text.h"
#include "probe/protocol.h"

#define PTX_KERNEL "^(?:\\.visible )?\\.entry "
#define IR_FUNCTION "^define [^@\\n]*@"

/* In both languages a function ends with a brace at the start of a line, and the probe's have no inner block. */
static GPtrArray *functions_named(const char *code, const char *prefix)
{
    GPtrArray *functions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern(intern_format("(?:" PTX_KERNEL "|" IR_FUNCTION ")%s\\d+\\(", prefix)), code, 0, &match);
    for (int start = 0; g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, &start, NULL);
         g_match_info_next(match, NULL)) {
        const char *end = strstr(code + start, "\n}");
        if (end)
            g_ptr_array_add(functions, g_strndup(code + start, (size_t)(end - code - start) + strlen("\n}")));
    }
    return functions;
}

/*     mov.u64 %rd3, 1099511627800;
 * A register that is also set elsewhere, as on two arms of a branch, holds no constant. */
static GHashTable *constant_registers(const char *function)
{
    GHashTable *registers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern("^\\s*(?:mov\\.[bus]64\\s+(%\\w+), (\\d+);|(?:@\\S+\\s+)?[\\w.]+\\s+(%\\w+),)"), function, 0,
                  &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        bool constant = g_match_info_get_match_count(match) == 3;
        char *name = g_match_info_fetch(match, constant ? 1 : 3);
        constant &= !g_hash_table_contains(registers, name);
        g_hash_table_insert(registers, name, constant ? g_match_info_fetch(match, 2) : NULL);
    }
    return registers;
}

/*     st.volatile.global.u64 [%rd2+8], %rd3;
 *     store volatile i64 1099511627800, ptr addrspace(1) %4, align 8 */
static void read_stores(const char *function, uint64_t *values, unsigned slots)
{
    g_autoptr(GHashTable) registers = constant_registers(function);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern("^\\s*(?:st\\.volatile[.\\w]*64\\s+\\[.*\\],|store volatile i64) (%?\\w+)[;,]"), function, 0,
                  &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *operand = g_match_info_fetch(match, 1);
        const char *digits = *operand == '%' ? g_hash_table_lookup(registers, operand) : operand;
        uint64_t word = digits ? g_ascii_strtoull(digits, NULL, 10) : 0, slot = word >> VALUE_BITS;
        if (slot && slot < slots)
            values[slot] = word & VALUE_UNKNOWN;
    }
}

void code_read_values(const char *code, uint64_t *values, unsigned slots)
{
    /* clang moves an OpenCL kernel's body to a function whose name ends in the kernel's. */
    g_autoptr(GPtrArray) functions = functions_named(code, "\\w*" MEASURE_KERNEL);
    FOR_EACH (const char, function, functions)
        read_stores(function, values, slots);
}

char *code_keep_probe(const char *code)
{
    GString *kept = g_string_new("");
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern("^(?:\\.(?:version|target|address_size) |target |%.* = type |declare .*@llvm\\.|"
                          "attributes #|![\\w.]+ = ).*\\n"),
                  code, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *line = g_match_info_fetch(match, 0);
        /* Metadata may point to a function or variable that is gone. */
        if (*line == '!' && strstr(line, " @"))
            g_string_append_printf(kept, "%.*s = !{}\n", (int)strcspn(line, " "), line);
        else
            g_string_append(kept, line);
    }
    g_autoptr(GPtrArray) functions = functions_named(code, "(?:" MEASURE_KERNEL "|" SEND_KERNEL ")");
    FOR_EACH (const char, function, functions)
        g_string_append_printf(kept, "\n%s\n", function);
    return g_string_free(kept, false);
}
