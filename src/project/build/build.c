#include "project/build/build.h"

#include "base/path.h"
#include "project/build/database.h"

/* Where neither a configuration nor a repository says what the project is, as in a build folder beside it. */
static const char *root_of_sources(const BuildRecord *record)
{
    const char *common = NULL, *build = path_folder(record->database);
    FOR_EACH (const Compilation, source, record->listed) {
        if (path_is_within(source->file, build) && path_is_within(record->root, build))
            continue;
        if (path_is_within(source->file, record->root))
            return record->root;
        if (!common)
            common = path_folder(source->file);
        while (!path_is_within(source->file, common))
            common = path_folder(common);
    }
    if (!common)
        return record->root;
    const char *top = path_find_above(common, ".git");
    return top ? top : common;
}

static bool check_place(const BuildRecord *record, GError **error)
{
    FOR_EACH (const Compilation, source, record->listed)
        if (path_is_within(source->file, record->root))
            return true;
    return !record->listed->len ||
           FAIL(error, "%s names no source under '%s'; run kabicheck in the project that it was made for",
                path_relative(record->database), record->root);
}

static bool read_database(BuildRecord *record, const Settings *settings, const char *path, GError **error)
{
    record->database = database_read(path, &settings->trust, record->listed, error);
    if (!record->database)
        return false;
    bool placed = !settings->database_typed || settings->config->path || path_find_above(record->root, ".git");
    const char *root = placed ? record->root : root_of_sources(record);
    if (root == record->root)
        return check_place(record, error);

    /* What may run depends on where the project is, so the entries are vetted again. */
    g_autoptr(GPtrArray) checkouts = g_ptr_array_copy(settings->trust.checkouts, NULL, NULL);
    strings_add(checkouts, tree_checkout(root), NULL);
    record->root = root;
    g_ptr_array_set_size(record->listed, 0);
    return database_read(path, &(Trust){checkouts, settings->trust.compilers}, record->listed, error) != NULL;
}

bool build_record_read(BuildRecord *record, const Settings *settings, GError **error)
{
    *record =
        (BuildRecord){settings->config->root, NULL, g_ptr_array_new_with_free_func((GDestroyNotify)compilation_free)};
    const char *path = settings->database;
    if (!path && !settings->config->no_database)
        path = database_find(record->root);
    if (!path || read_database(record, settings, path, error))
        return true;
    record->database = NULL;
    g_ptr_array_set_size(record->listed, 0);
    return false;
}
