#include "jobs/store.h"

#include "base/path.h"
#include "base/redirect.h"

#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

enum { DEFAULT_MEBIBYTES = 1024, CHECKSUM_LENGTH = 32 };

static const char *folder;
static int64_t opened; /* the time, which tells this run from others */
static int grown;

void store_open(void)
{
    const char *path = path_join(g_get_user_cache_dir(), "kabicheck");
    struct stat status;
    opened = g_get_real_time();
    /* Entries are believed, so nobody else may be able to write them. */
    if (g_mkdir_with_parents(path, 0700) == 0 && stat(path, &status) == 0 && status.st_uid == geteuid() &&
        (!(status.st_mode & 077) || chmod(path, status.st_mode & 0700) == 0))
        folder = redirect_undo(path_real(path));
}

const char *store_folder(void)
{
    return folder;
}

const char *store_key(const GPtrArray *parts)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GString) text = g_string_new("");
    FOR_EACH (const char, part, parts)
        g_string_append_len(text, part, (gssize)strlen(part) + 1);
    redirect_undo_text(text);
    g_checksum_update(sum, (const unsigned char *)text->str, (gssize)text->len);
    return intern(g_checksum_get_string(sum));
}

/* It guards against damage only, for which the quickest checksum serves. */
static char *checksum(const char *data, size_t length)
{
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, (const unsigned char *)data, length);
}

GBytes *store_get(const char *key)
{
    g_autofree char *data = NULL;
    size_t length = 0;
    if (!folder || !g_file_get_contents(path_join(folder, key), &data, &length, NULL) || length < CHECKSUM_LENGTH)
        return NULL;
    length -= CHECKSUM_LENGTH;
    g_autofree char *sum = checksum(data, length);
    if (memcmp(sum, data + length, CHECKSUM_LENGTH) != 0)
        return NULL;
    g_utime(path_join(folder, key), NULL);
    data[length] = '\0';
    return g_bytes_new_take(g_steal_pointer(&data), length);
}

bool store_touch(const char *key)
{
    return folder && g_utime(path_join(folder, key), NULL) == 0;
}

void store_put(const char *key, const char *data, size_t length)
{
    if (!folder)
        return;
    g_autofree char *sum = checksum(data, length);
    g_autoptr(GString) entry = g_string_append(g_string_new_len(data, (gssize)length), sum);
    g_file_set_contents_full(path_join(folder, key), entry->str, (gssize)entry->len, G_FILE_SET_CONTENTS_CONSISTENT,
                             0600, NULL);
    g_atomic_int_set(&grown, 1);
}

bool store_was_asked_by_other(const char *key, const char *asker, bool counts_runs)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    strings_add(parts, asker, intern_format("%" G_GINT64_FORMAT, counts_runs ? opened : 0), NULL);
    const char *own = store_key(parts);
    g_autoptr(GBytes) first = store_get(key);
    if (!first)
        store_put(key, own, strlen(own));
    return first && !g_str_equal(g_bytes_get_data(first, NULL), own);
}

const char *store_path(const char *key, const char *extension)
{
    return folder ? intern_format("%s/%s.%s", folder, key, extension) : NULL;
}

typedef struct {
    const char *path;
    uint64_t size;
    int64_t used;
} StoredFile;

static int newest_first(const void *a, const void *b)
{
    int64_t first = ((const StoredFile *)a)->used, second = ((const StoredFile *)b)->used;
    return (first < second) - (first > second);
}

/* A variable that is empty, as an unset one of a CI service is, or that holds no number, leaves the default. */
static uint64_t size_bound(void)
{
    const char *setting = g_getenv("KABICHECK_CACHE_MIB");
    guint64 mebibytes = 0;
    if (!setting || !g_ascii_string_to_unsigned(setting, 10, 0, G_MAXUINT64 >> 20, &mebibytes, NULL))
        mebibytes = DEFAULT_MEBIBYTES;
    return mebibytes << 20;
}

void store_trim(void)
{
    if (!g_atomic_int_get(&grown))
        return;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return;
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(StoredFile));
    for (const char *name; (name = g_dir_read_name(listing));) {
        struct stat status;
        StoredFile entry = {.path = path_join(folder, name)};
        if (lstat(entry.path, &status) != 0)
            continue;
        entry.size = (uint64_t)status.st_size;
        entry.used = MAX(status.st_mtime, status.st_atime);
        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, newest_first);
    uint64_t bound = size_bound(), total = 0, precompiled = 0;
    FOR_EACH_VALUE (const StoredFile, entry, entries) {
        /* One of torch's has 130 MB. They get half of the room, so that they push no result out. */
        bool is_precompiled = path_has_extension(entry->path, "pch|gch");
        precompiled += is_precompiled ? entry->size : 0;
        bool is_kept = !is_precompiled || precompiled <= bound / 2;
        total += is_kept ? entry->size : 0;
        if (!is_kept || total > bound)
            g_unlink(entry->path);
    }
}
