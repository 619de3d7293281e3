#include "project/other_builds.h"

#include "side/flags.h"

typedef struct {
    GHashTable *by_target; /* a target -> its host sources */
    GHashTable *by_file;   /* a file -> its host sources, one for each target */
} HostIndex;

static const GPtrArray *sources_of(const HostIndex *index, const char *target)
{
    return g_hash_table_lookup(index->by_target, target);
}

/* The targets that have all of this one's host sources, or of whose host sources it has all. One source is too little
 * to tell by, unless neither has more. */
static GPtrArray *twins_of(const HostIndex *index, const char *target)
{
    GPtrArray *twins = g_ptr_array_new();
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Compilation, source, sources_of(index, target)) {
        FOR_EACH (const Compilation, other, g_hash_table_lookup(index->by_file, source->file)) {
            unsigned shared = GPOINTER_TO_UINT(g_hash_table_lookup(counts, other->target)) + 1;
            g_hash_table_insert(counts, (void *)other->target, GUINT_TO_POINTER(shared));
            unsigned ours = sources_of(index, target)->len, theirs = sources_of(index, other->target)->len;
            if (other->target != target && shared == MIN(ours, theirs) && (shared > 1 || ours == theirs))
                strings_add(twins, other->target, NULL);
        }
    }
    return twins;
}

static unsigned macros_only_of(const Compilation *source, const Compilation *other)
{
    unsigned count = 0;
    FOR_EACH (const char, flag, source->flags)
        count += flag_macro(flag) && !strings_contain(other->flags, flag);
    return count;
}

static unsigned macros_apart(const Compilation *a, const Compilation *b)
{
    return macros_only_of(a, b) + macros_only_of(b, a);
}

/* The program that uses such a library is built twice as well, each time with its library's macros. */
static bool goes_with_twin(const HostIndex *index, const char *target, const Compilation *device,
                           const GPtrArray *twins)
{
    const Compilation *source = sources_of(index, target)->pdata[0];
    bool is_nearer = false;
    FOR_EACH (const char, twin, twins)
        is_nearer |= macros_apart(source, sources_of(index, twin)->pdata[0]) < macros_apart(source, device);
    g_autoptr(GPtrArray) own_twins = is_nearer ? twins_of(index, target) : NULL;
    return own_twins && own_twins->len;
}

static GPtrArray *other_builds_of(const HostIndex *index, const Compilation *device)
{
    g_autoptr(GPtrArray) twins = twins_of(index, device->target);
    GPtrArray *others = g_ptr_array_copy(twins, NULL, NULL);
    g_autoptr(GPtrArray) targets = twins->len ? strings_of_set(index->by_target) : NULL;
    FOR_EACH (const char, target, targets)
        if (target != device->target && goes_with_twin(index, target, device, twins))
            strings_add_once(others, target);
    return others;
}

void other_builds_find(const GPtrArray *devices, const GPtrArray *hosts)
{
    g_autoptr(GHashTable) by_target = table_of_lists();
    g_autoptr(GHashTable) by_file = table_of_lists();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Compilation, host, hosts) {
        if (!host->target || !g_hash_table_add(seen, (void *)intern_format("%s\n%s", host->target, host->file)))
            continue;
        table_add_under(by_target, host->target, host);
        table_add_under(by_file, host->file, host);
    }
    HostIndex index = {.by_target = by_target, .by_file = by_file};
    g_autoptr(GHashTable) known = table_of_lists();
    FOR_EACH (const Compilation, device, devices) {
        if (device->target && !g_hash_table_contains(known, device->target))
            g_hash_table_insert(known, (void *)device->target, other_builds_of(&index, device));
        strings_extend(device->other_builds, g_hash_table_lookup(known, device->target));
    }
}
