/* A kernel's attributes are {u8 format, u8 attribute, u16 value}. In format 4, the value is the size of what follows.
 * A parameter is {u32, u16 ordinal, u16 offset, u32 size}, with flags in the size's low bits unless it is a large one.
 */
#include "reader/read/cubin.h"

#include "reader/read/llvm.h"
#include "reader/read/span.h"

#include <elf.h>
#include <stddef.h>

#define SECTION_PREFIX ".nv.info."
enum { FORMAT_SIZED = 4, ATTRIBUTE_PARAMETER = 0x17, ATTRIBUTE_LARGE_PARAMETER = 0x45, PARAMETER_SIZE = 12 };
enum { SYMBOL_IS_KERNEL = 0x10 };

const char *cubin_architecture(GBytes *cubin)
{
    Span header = span_of(cubin);
    unsigned byte = span_number(header, EI_ABIVERSION, 1) >= 8;
    return intern_format("sm_%u", (unsigned)span_number(header, offsetof(Elf64_Ehdr, e_flags) + byte, 1));
}

bool kernel_table_from_attributes(KernelTable *table, GBytes *section, GError **error)
{
    g_autoptr(GArray) slots = g_array_new(false, true, sizeof(Slot));
    unsigned count = 0;
    for (Span rest = span_of(section); rest.size;) {
        uint64_t attribute = span_number(rest, 1, 1);
        uint64_t length = span_number(rest, 0, 1) == FORMAT_SIZED ? span_number(rest, 2, 2) : 0;
        if (!span_holds(rest, 4, length))
            return FAIL(error, "the attributes of kernel '%s' are cut short", table->symbol);
        if (length >= PARAMETER_SIZE && (attribute == ATTRIBUTE_PARAMETER || attribute == ATTRIBUTE_LARGE_PARAMETER)) {
            unsigned ordinal = (unsigned)span_number(rest, 8, 2);
            uint64_t size = span_number(rest, 12, 4);
            g_array_set_size(slots, MAX(slots->len, ordinal + 1));
            g_array_index(slots, Slot, ordinal) =
                (Slot){span_number(rest, 10, 2), attribute == ATTRIBUTE_PARAMETER ? size >> 18 : size & 0xffff};
            count++;
        }
        rest = span_from(rest, 4 + length);
    }
    if (count != slots->len)
        return FAIL(error, "the table of parameters of kernel '%s' has gaps", table->symbol);
    FOR_EACH_VALUE (const Slot, slot, slots)
        kernel_table_add_slot(table, slot->offset, slot->size);
    return true;
}

static void note_kernel(const char *symbol, bool function, G_GNUC_UNUSED uint64_t size, unsigned other, void *kernels)
{
    if (function && (other & SYMBOL_IS_KERNEL))
        g_hash_table_add(kernels, (void *)symbol);
}

bool kernel_tables_from_cubin(GPtrArray *tables, GBytes *cubin, GError **error)
{
    g_autoptr(GHashTable) kernels = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) sections = parts_new();
    if (!object_visit_symbols(cubin, note_kernel, kernels, error) || !object_sections(cubin, sections, error))
        return false;
    FOR_EACH_VALUE (const Part, section, sections) {
        const char *symbol =
            g_str_has_prefix(section->name, SECTION_PREFIX) ? section->name + strlen(SECTION_PREFIX) : NULL;
        if (symbol && g_hash_table_contains(kernels, symbol) &&
            !kernel_table_from_attributes(kernel_tables_add(tables, symbol), section->bytes, error))
            return false;
    }
    return true;
}
