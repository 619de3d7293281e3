#include "model/block_counts.h"

BlockCounts run_count_blocks(const Run *run)
{
    g_autoptr(GHashTable) all = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) differing = g_hash_table_new(NULL, NULL);
    BlockCounts counts = {0};
    FOR_EACH (const FileResult, file, run->files) {
        FOR_EACH (const Subject, subject, file->subjects)
            counts.types += subject->block && subject_is_listed(subject);
        FOR_EACH_VALUE (const Crossing, crossing, file->crossings) {
            if (crossing->kind != CROSSING_BLOCK)
                continue;
            void *key = (void *)intern_format("%s %s", crossing->kernel, crossing->variable);
            g_hash_table_add(all, key);
            if (crossing->status != CROSSING_NOT_FOLLOWED)
                g_hash_table_add(found, key);
            if (crossing->status >= CROSSING_MATCH)
                g_hash_table_add(paired, key);
            if (crossing->status == CROSSING_MISMATCH)
                g_hash_table_add(differing, key);
        }
    }
    counts.paired = g_hash_table_size(paired);
    counts.differing = g_hash_table_size(differing);
    counts.unpaired = g_hash_table_size(all) - g_hash_table_size(found);
    return counts;
}
