#include "jobs/cache.h"

#include "base/own_clang.h"
#include "base/path.h"
#include "base/process.h"
#include "base/redirect.h"
#include "jobs/dependencies.h"
#include "jobs/run_record.h"
#include "jobs/store.h"

/* Results of this run are kept in memory up to this many bytes. One that the store has is read again, if it is large or
 * if a quarter of that is spent. */
static const size_t memory_bound = (size_t)256 << 20, large_result = (size_t)1 << 20;

typedef struct {
    GMutex lock;
    GBytes *result;
} CacheSlot;

static GMutex lock;
static GHashTable *slots;
static size_t held;

static CacheSlot *slot_for(const char *key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!slots)
        slots = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(slots, key))
        g_hash_table_insert(slots, (void *)key, g_new0(CacheSlot, 1));
    return g_hash_table_lookup(slots, key);
}

/* A run in a copy of the work tree shares its entries with the runs in the work tree, whose paths the entries have. */
static GBytes *with_paths(GBytes *bytes, void (*translate)(GString *))
{
    if (!redirect_is_active())
        return g_bytes_ref(bytes);
    GString *text = g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    translate(text);
    return g_string_free_to_bytes(text);
}

/* An entry is the size of its dependencies, those, and then the result. */
static GBytes *load(const char *key)
{
    g_autoptr(GBytes) entry = store_get(key);
    if (!entry)
        return NULL;
    size_t size = 0;
    memcpy(&size, g_bytes_get_data(entry, NULL), sizeof size);
    g_autoptr(GBytes) stored = g_bytes_new_from_bytes(entry, sizeof size, size);
    g_autoptr(GBytes) dependencies = with_paths(stored, redirect_text);
    size_t start = sizeof size + size;
    g_autoptr(GBytes) kept = g_bytes_new_from_bytes(entry, start, g_bytes_get_size(entry) - start);
    g_autoptr(GBytes) result = with_paths(kept, redirect_text);
    return dependencies_renew(dependencies, result);
}

static void save(const char *key, GBytes *dependencies, GBytes *result)
{
    g_autoptr(GBytes) head = with_paths(dependencies, redirect_undo_text);
    g_autoptr(GBytes) body = with_paths(result, redirect_undo_text);
    size_t size = g_bytes_get_size(head);
    g_autoptr(GString) entry = g_string_new_len((const char *)&size, sizeof size);
    g_string_append_len(entry, g_bytes_get_data(head, NULL), (gssize)size);
    g_string_append_len(entry, g_bytes_get_data(body, NULL), (gssize)g_bytes_get_size(body));
    store_put(key, entry->str, entry->len);
}

const char *cache_key(const GPtrArray *parts)
{
    static const char *programs;
    if (g_once_init_enter(&programs)) {
        const char *stamps = intern_format("%s %s %s %s", file_stamp(path_real("/proc/self/exe")),
                                           file_stamp(path_installed("libexec/kabicheck/kabicheck-reader")),
                                           file_stamp(path_installed("kabicheck-probe")), file_stamp(own_clang()));
        g_once_init_leave(&programs, stamps);
    }
    g_autoptr(GPtrArray) whole = g_ptr_array_copy((GPtrArray *)parts, NULL, NULL);
    g_ptr_array_add(whole, (void *)programs);
    return store_key(whole);
}

GBytes *cache_get(const GPtrArray *parts, CacheWork work, void *context, GError **error)
{
    const char *key = cache_key(parts);
    CacheSlot *slot = slot_for(key);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&slot->lock);
    if (slot->result)
        return g_bytes_ref(slot->result);
    GBytes *result = load(key);
    bool is_stored = result != NULL;
    if (result) {
        process_remark("one step is answered from the cache; --no-cache runs it");
    } else {
        g_autoptr(GBytes) dependencies = NULL;
        g_autoptr(GBytes) made = work(context, &dependencies, error);
        /* A compiler that follows a link out of the copy names the work tree. */
        g_autoptr(GBytes) plain = made ? with_paths(made, redirect_undo_text) : NULL;
        result = plain ? with_paths(plain, redirect_text) : NULL;
        is_stored = result && dependencies && store_folder();
        if (result && dependencies)
            save(key, dependencies, result);
        else
            run_record_forbid();
    }
    bool is_tight = (size_t)g_atomic_pointer_get(&held) > memory_bound / 4;
    if (!result || (is_stored && (is_tight || g_bytes_get_size(result) > large_result)))
        return result;
    if ((size_t)g_atomic_pointer_add(&held, (gssize)g_bytes_get_size(result)) < memory_bound)
        slot->result = g_bytes_ref(result);
    return result;
}
