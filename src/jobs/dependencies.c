#include "jobs/dependencies.h"

#include "base/path.h"
#include "base/source.h"
#include "jobs/store.h"

#include <dirent.h>

enum { DEEPEST_FOLDER = 12 };

/* A file's clock may tick this slowly, so a younger file can change again and keep its stamp. */
static const int64_t clock_tick = 2 * (int64_t)G_USEC_PER_SEC;

static const char *content_sum(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    g_autofree char *sum = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, bytes) : NULL;
    return intern(sum ? sum : "");
}

static void add_names(GHashTable *names, const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part; part++)
        g_hash_table_add(names, (void *)intern(*part));
}

/* A header that is asked for and absent is not among the files read. */
static void add_asked_names(GHashTable *names, const char *path, bool own)
{
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    if (own) {
        const Source *source = source_get(path);
        FOR_EACH_VALUE (const Directive, directive, source ? source->directives : NULL)
            text_capture_all(directive->rest, "[<\"]([^<>\"]+)[>\"]", asked);
    } else {
        g_autofree char *text = NULL;
        if (path_has_extension(path, "pch|gch") || !g_file_get_contents(path, &text, NULL, NULL))
            return;
        if (strstr(text, "has_include"))
            text_capture_all(text, "has_include\\w*\\s*\\(\\s*[<\"]([^<>\"]+)", asked);
    }
    FOR_EACH (const char, name, asked)
        add_names(names, name);
}

/* The folder's entries that have one of the names, with where each link leads. `paths` may be NULL. */
static const char *listing_sum(const char *folder, GHashTable *names, GPtrArray *paths)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.' && strspn(entry->d_name, ".") == strlen(entry->d_name))
            continue;
        if (!g_hash_table_contains(names, entry->d_name))
            continue;
        const char *path = path_join(folder, entry->d_name);
        strings_add(found,
                    entry->d_type == DT_REG || entry->d_type == DT_DIR ? path
                                                                       : intern_format("%s>%s", path, path_real(path)),
                    NULL);
        if (paths)
            strings_add(paths, path, NULL);
    }
    if (listing)
        closedir(listing);
    strings_sort(found);
    return store_key(found);
}

typedef struct {
    const Inputs *inputs;
    GHashTable *names;
    GHashTable *watched;
    json_t *folders;
    bool changed;
} Watch;

static const char *settled_stamp(const char *path, int64_t started)
{
    return file_changed_since(path, started - clock_tick) ? "young" : file_stamp(path);
}

static void watch_folder(Watch *watch, const char *folder, unsigned depth)
{
    if (depth > DEEPEST_FOLDER || !g_hash_table_add(watch->watched, (void *)folder))
        return;
    int64_t started = watch->inputs->started;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    const char *stamp = settled_stamp(folder, started), *sum = listing_sum(folder, watch->names, paths);
    json_array_append_new(watch->folders, json_pack("[oss]", json_bytes(folder), stamp, sum));
    FOR_EACH (const char, path, paths) {
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            watch_folder(watch, path_real(path), depth + 1);
        else if (g_str_equal(stamp, "young"))
            watch->changed |= file_changed_since(path, started);
    }
}

json_t *dependencies_collect(const Inputs *inputs)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) watched = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) folders = g_ptr_array_copy((GPtrArray *)inputs->folders, NULL, NULL);
    g_autoptr(json_t) files = json_array();
    g_autoptr(json_t) listings = json_array();
    Watch watch = {inputs, names, watched, listings, false};
    for (int own = 0; own <= 1; own++) {
        FOR_EACH (const char, path, own ? inputs->own : inputs->system) {
            const char *stamp = settled_stamp(path, inputs->started);
            bool large = path_has_extension(path, "pch|gch");
            const char *sum = !large && (own || g_str_equal(stamp, "young")) ? content_sum(path) : "-";
            json_array_append_new(files, json_pack("[oss]", json_bytes(path), large ? file_stamp(path) : stamp, sum));
            watch.changed |= !large && file_changed_since(path, inputs->started);
            if (large)
                continue;
            add_names(names, path);
            add_asked_names(names, path, own);
            g_ptr_array_add(folders, (void *)path_folder(path));
        }
    }
    FOR_EACH (const char, folder, folders)
        watch_folder(&watch, folder, 0);
    if (watch.changed)
        return NULL;
    g_autofree char **list = (char **)g_hash_table_get_keys_as_array(names, NULL);
    g_autofree char *joined = g_strjoinv("/", list);
    return json_pack("{sO sO so}", "files", files, "folders", listings, "names", json_bytes(joined));
}

static bool has_stamp(const json_t *row, const char *path)
{
    return g_strcmp0(json_string_value(json_array_get(row, 1)), file_stamp(path)) == 0;
}

bool dependencies_hold(const json_t *dependencies)
{
    const json_t *files = json_object_get(dependencies, "files"), *folders = json_object_get(dependencies, "folders");
    const char *joined = json_bytes_value(json_object_get(dependencies, "names"));
    if (!files || !folders || !joined)
        return false;
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *row = json_array_get(files, i);
        const char *path = json_bytes_value(json_array_get(row, 0));
        if (!has_stamp(row, path) && g_strcmp0(json_string_value(json_array_get(row, 2)), content_sum(path)) != 0)
            return false;
    }
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    add_names(names, joined);
    for (size_t i = 0; i < json_array_size(folders); i++) {
        const json_t *row = json_array_get(folders, i);
        const char *path = json_bytes_value(json_array_get(row, 0));
        if (!has_stamp(row, path) &&
            g_strcmp0(json_string_value(json_array_get(row, 2)), listing_sum(path, names, NULL)) != 0)
            return false;
    }
    return true;
}
