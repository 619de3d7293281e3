#include "jobs/cache.h"

#include "base/own_clang.h"
#include "base/path.h"
#include "base/process.h"
#include "jobs/dependencies.h"
#include "jobs/store.h"

/* Results of this run are kept in memory up to this many bytes. */
static const size_t memory_bound = (size_t)256 << 20;

typedef struct {
    GMutex lock;
    GBytes *result;
} Slot;

static GMutex lock;
static GHashTable *slots;
static size_t held;

static Slot *slot_for(const char *key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!slots)
        slots = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(slots, key))
        g_hash_table_insert(slots, (void *)key, g_new0(Slot, 1));
    return g_hash_table_lookup(slots, key);
}

/* An entry is its evidence on one line, then the result. */
static GBytes *load(const char *key)
{
    g_autoptr(GBytes) entry = store_get(key);
    size_t size = 0;
    const char *data = entry ? g_bytes_get_data(entry, &size) : NULL;
    const char *end = data ? memchr(data, '\n', size) : NULL;
    size_t length = end ? (size_t)(end - data) : 0;
    g_autoptr(json_t) dependencies = end ? json_loadb(data, length, 0, NULL) : NULL;
    return dependencies && dependencies_hold(dependencies)
               ? g_bytes_new_from_bytes(entry, length + 1, size - length - 1)
               : NULL;
}

static void save(const char *key, const json_t *dependencies, GBytes *result)
{
    g_autofree char *line = json_dumps(dependencies, JSON_COMPACT);
    g_autoptr(GString) entry = g_string_append_c(g_string_new(line), '\n');
    g_string_append_len(entry, g_bytes_get_data(result, NULL), (gssize)g_bytes_get_size(result));
    store_put(key, entry->str, entry->len);
}

GBytes *cache_get(const GPtrArray *parts, CacheWork work, void *context, GError **error)
{
    g_autoptr(GPtrArray) whole = g_ptr_array_copy((GPtrArray *)parts, NULL, NULL);
    strings_add(whole, file_stamp("/proc/self/exe"), file_stamp(path_installed("libexec/kabicheck/kabicheck-reader")),
                file_stamp(path_installed("kabicheck-probe")), file_stamp(own_clang()), NULL);
    const char *key = store_key(whole);
    Slot *slot = slot_for(key);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&slot->lock);
    if (slot->result)
        return g_bytes_ref(slot->result);
    GBytes *result = load(key);
    if (result) {
        process_remark("one step is answered from the cache; --no-cache runs it");
    } else {
        g_autoptr(json_t) dependencies = NULL;
        result = work(context, &dependencies, error);
        if (result && dependencies)
            save(key, dependencies, result);
    }
    if (result && (size_t)g_atomic_pointer_add(&held, (gssize)g_bytes_get_size(result)) < memory_bound)
        slot->result = g_bytes_ref(result);
    return result;
}
