/* Dependencies are rows of four strings, each ended by a zero byte: a kind, a path, its stamp, and a sum that decides
 * when the stamp has changed. The first row holds the names that count in a folder, and the Outlasting. */
#include "jobs/dependencies.h"

#include "base/path.h"
#include "base/redirect.h"
#include "jobs/asked_names.h"
#include "jobs/edited.h"
#include "jobs/store.h"

#include <dirent.h>

enum { DEEPEST_FOLDER = 12 };

typedef enum { ROW_NAMES = 'n', ROW_FILE = 'f', ROW_OWN_FILE = 'o', ROW_FOLDER = 'd', ROW_LINK = 'l' } RowKind;

typedef struct {
    RowKind kind;
    const char *path, *stamp, *sum;
} DependencyRow;

/* In place of a stamp or a sum, it equals none. */
static const char unknown[] = "-";

static void write_row(GString *rows, DependencyRow row)
{
    g_string_append_printf(rows, "%c%c%s%c%s%c%s%c", row.kind, 0, row.path, 0, row.stamp, 0, row.sum, 0);
}

static const char *read_string(const char **at)
{
    const char *string = *at;
    *at += strlen(string) + 1;
    return string;
}

static DependencyRow read_row(const char **at)
{
    DependencyRow row = {.kind = (RowKind)*read_string(at)};
    row.path = read_string(at);
    row.stamp = read_string(at);
    row.sum = read_string(at);
    return row;
}

/* Stands for a file's content, and for where it really is. */
static const char *content_sum(const char *path, const char *stamp)
{
    static GMutex lock;
    static GHashTable *sums;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!sums)
        sums = g_hash_table_new(NULL, NULL);
    void *version = (void *)intern_format("%s %s", stamp, path);
    if (!g_hash_table_contains(sums, version)) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
        g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
        g_autofree char *sum = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, bytes) : g_strdup("");
        g_hash_table_insert(sums, version, (void *)intern_format("%s %s", sum, path_real(path)));
    }
    return g_hash_table_lookup(sums, version);
}

typedef struct {
    const char *name;
    unsigned char type; /* DT_REG, DT_DIR, ... */
} FolderEntry;

static GArray *read_folder(const char *folder)
{
    GArray *entries = g_array_new(false, false, sizeof(FolderEntry));
    DIR *listing = opendir(folder);
    if (!listing)
        return entries;
    for (const struct dirent *found; (found = readdir(listing));) {
        FolderEntry entry = {intern(found->d_name), found->d_type};
        if (!g_str_equal(entry.name, ".") && !g_str_equal(entry.name, ".."))
            g_array_append_val(entries, entry);
    }
    closedir(listing);
    return entries;
}

/* FolderEntry. A folder is read once for each stamp that it has. */
static const GArray *folder_entries(const char *folder, const char *stamp)
{
    static GMutex lock;
    static GHashTable *listings;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!listings)
        listings = g_hash_table_new(NULL, NULL);
    void *version = (void *)intern_format("%s %s", stamp, folder);
    if (!g_hash_table_contains(listings, version))
        g_hash_table_insert(listings, version, read_folder(folder));
    return g_hash_table_lookup(listings, version);
}

/* The same for a folder and for a link that stands in for it in a copy of the work tree. */
static const char *describe_entry(const char *folder, const FolderEntry *entry)
{
    if (entry->type == DT_REG || entry->type == DT_DIR)
        return intern_format("%s%s", entry->name, entry->type == DT_DIR ? "/" : "");
    const char *path = path_join(folder, entry->name);
    if (redirect_undo(path_real(path)) != redirect_undo(path))
        return intern_format("%s ->", entry->name);
    return intern_format("%s%s", entry->name, g_file_test(path, G_FILE_TEST_IS_DIR) ? "/" : "");
}

/* Stands for those entries that an #include may name. */
static const char *listing_sum(const char *folder, const GArray *entries, GHashTable *names)
{
    bool all = g_hash_table_contains(names, ANY_NAME);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    FOR_EACH_VALUE (const FolderEntry, entry, entries)
        if (g_hash_table_contains(names, entry->name) || (all && *entry->name != '.'))
            g_ptr_array_add(found, (void *)describe_entry(folder, entry));
    strings_sort(found);
    return store_key(found);
}

typedef struct {
    int64_t started;
    Outlasting outlasts;
    GHashTable *names;
    GHashTable *listed; /* the paths that have a row */
    GPtrArray *folders; /* to be watched */
    GString *rows;
    bool changed; /* while the work was being done */
} Collector;

/* A link's own folder does not change when a link further on does. */
static void watch_link(Collector *collector, const char *path)
{
    write_row(collector->rows, (DependencyRow){ROW_LINK, path, path_exists(path) ? "yes" : "no", path_real(path)});
}

static void watch_folder(Collector *collector, const char *folder, unsigned depth)
{
    if (depth > DEEPEST_FOLDER || !g_hash_table_add(collector->listed, (void *)folder))
        return;
    const char *stamp = file_stamp(folder);
    bool settled = file_was_settled(folder, collector->started);
    const GArray *entries = folder_entries(folder, stamp);
    write_row(collector->rows, (DependencyRow){ROW_FOLDER, folder, settled ? stamp : unknown,
                                               listing_sum(folder, entries, collector->names)});
    FOR_EACH_VALUE (const FolderEntry, entry, entries) {
        if (!g_hash_table_contains(collector->names, entry->name))
            continue;
        const char *path = path_join(folder, entry->name);
        bool may_be_link = entry->type != DT_REG && entry->type != DT_DIR;
        if (may_be_link)
            watch_link(collector, path);
        if (entry->type == DT_DIR || (may_be_link && g_file_test(path, G_FILE_TEST_IS_DIR)))
            watch_folder(collector, path_real(path), depth + 1);
        else if (!settled)
            collector->changed |= file_changed_since(path, collector->started);
    }
}

static void watch_file(Collector *collector, const char *path, bool own)
{
    if (!g_hash_table_add(collector->listed, (void *)path))
        return;
    const char *stamp = file_stamp(path);
    /* A precompiled header is written by the work itself, and never again. */
    if (path_has_extension(path, "pch|gch")) {
        write_row(collector->rows, (DependencyRow){ROW_FILE, path, stamp, unknown});
        return;
    }
    bool settled = file_was_settled(path, collector->started);
    const char *sum = own || !settled ? content_sum(path, stamp) : unknown;
    write_row(collector->rows, (DependencyRow){own ? ROW_OWN_FILE : ROW_FILE, path, settled ? stamp : unknown, sum});
    if (own && collector->outlasts.edits != HARMLESS_NONE)
        edits_keep_text(path, intern_span(sum, strcspn(sum, " ")));
    if (own || !settled)
        collector->changed |= file_changed_since(path, collector->started);
    names_add_path(collector->names, path);
    names_add_file(collector->names, path_real(path), own);
    g_ptr_array_add(collector->folders, (void *)path_real(path_folder(path)));
}

GBytes *dependencies_collect(const Inputs *inputs)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) folders = g_ptr_array_copy((GPtrArray *)inputs->folders, NULL, NULL);
    g_autoptr(GString) rows = g_string_new("");
    Collector collector = {.started = inputs->started,
                           .outlasts = inputs->outlasts,
                           .names = names,
                           .listed = listed,
                           .folders = folders,
                           .rows = rows};
    FOR_EACH (const char, path, inputs->own)
        watch_file(&collector, path, true);
    FOR_EACH (const char, path, inputs->system)
        watch_file(&collector, path, false);
    names_add_flags(names, inputs->flags);
    if (g_hash_table_contains(names, ANY_NAME))
        names_add_words(names, inputs->own, inputs->flags);
    FOR_EACH (const char, folder, folders)
        watch_folder(&collector, folder, 0);
    if (collector.changed)
        return NULL;

    g_autofree char **list = (char **)g_hash_table_get_keys_as_array(names, NULL);
    g_autofree char *joined = g_strjoinv("/", list);
    GString *all = g_string_new("");
    write_row(all, (DependencyRow){ROW_NAMES, joined, intern_format("%d", inputs->outlasts.edits),
                                   intern_format("%d", inputs->outlasts.names_places)});
    return g_string_free_to_bytes(g_string_append_len(all, rows->str, (gssize)rows->len));
}

/* `joined` holds the names that count in a folder, and `names` gets them once they are needed. */
static bool row_holds(DependencyRow row, const char *joined, GHashTable *names)
{
    if (row.kind == ROW_LINK)
        return path_exists(row.path) == g_str_equal(row.stamp, "yes") && g_str_equal(path_real(row.path), row.sum);
    const char *stamp = file_first_stamp(row.path);
    if (g_str_equal(stamp, row.stamp))
        return true;
    if (g_str_equal(row.sum, unknown))
        return false;
    if (row.kind != ROW_FOLDER)
        return g_str_equal(content_sum(row.path, stamp), row.sum);
    if (!g_hash_table_size(names))
        names_add_path(names, joined);
    return g_str_equal(listing_sum(row.path, folder_entries(row.path, stamp), names), row.sum);
}

GBytes *dependencies_renew(GBytes *dependencies, GBytes *result)
{
    size_t size = 0;
    const char *at = g_bytes_get_data(dependencies, &size), *end = at + size;
    DependencyRow first = read_row(&at);
    Outlasting outlasts = {.edits = (Harmless)(*first.stamp - '0'), .names_places = *first.sum == '1'};
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_autoptr(GArray) edited = g_array_new(false, false, sizeof(DependencyRow));
    while (at < end) {
        DependencyRow row = read_row(&at);
        if (row.kind == ROW_OWN_FILE)
            strings_add(own, path_real(row.path), NULL);
        if (row_holds(row, first.path, names))
            continue;
        if (row.kind != ROW_OWN_FILE || outlasts.edits == HARMLESS_NONE)
            return NULL;
        g_array_append_val(edited, row);
    }
    g_autoptr(Edits) edits = edits_new(own);
    FOR_EACH_VALUE (const DependencyRow, row, edited) {
        const char *place = strchr(row->sum, ' ') + 1;
        if (!g_str_equal(place, path_real(row->path)) ||
            !edits_add(edits, row->path, intern_span(row->sum, strcspn(row->sum, " ")), outlasts.edits))
            return NULL;
    }
    return outlasts.names_places ? edits_apply(edits, result) : g_bytes_ref(result);
}
