#include "model/origin.h"

#include "base/path.h"

Origins *origins_new(void)
{
    Origins *origins = g_new(Origins, 1);
    *origins =
        (Origins){g_ptr_array_new(), g_ptr_array_new(), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return origins;
}

void origins_free(Origins *origins)
{
    g_ptr_array_unref(origins->system);
    g_ptr_array_unref(origins->own);
    g_hash_table_unref(origins->seen);
    g_free(origins);
}

Location origins_locate(Origins *origins, const char *path, unsigned line, unsigned column)
{
    if (!path)
        return (Location){.system = true};
    Location *file = g_hash_table_lookup(origins->seen, path);
    if (!file) {
        file = g_new0(Location, 1);
        /* hipRTC unpacks its own headers into a folder that has another name on each run. */
        const char *unpacked = text_capture(path, "/comgr-[-\\w]+/(?:include|input)/(.+)");
        file->file = unpacked ? path_join("/hipRTC", unpacked) : path_real(path);
        file->system = unpacked || (path_is_within_any(file->file, origins->system) &&
                                    !path_is_within_any(file->file, origins->own));
        g_hash_table_insert(origins->seen, g_strdup(path), file);
    }
    return (Location){file->file, line, column, file->system};
}
