/* The parsers of binaries that are our own: fat binaries, bundles, a cubin's attributes, and PTX with its DWARF. */
#include "reader/read/binary.h"
#include "reader/read/bundle.h"
#include "reader/read/cubin.h"
#include "reader/read/fatbin.h"
#include "reader/read/ptx.h"

static void read_ptx(GBytes *bytes)
{
    g_autoptr(Origins) origins = origins_new();
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    g_hash_table_add(wanted, (void *)intern("Params"));
    json_decref(binary_read(bytes, "input", wanted, origins, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(GArray) parts = parts_new();
    g_autoptr(GPtrArray) tables = kernel_tables_new();
    if (fatbin_matches(bytes))
        fatbin_split(bytes, parts, NULL);
    else if (bundle_matches(bytes))
        bundle_split(bytes, parts, NULL);
    else if (ptx_matches(bytes))
        read_ptx(bytes);
    else
        kernel_table_from_attributes(kernel_tables_add(tables, "kernel"), bytes, NULL);
    return 0;
}
