#include "project/build/build.h"

#include "base/path.h"
#include "side/flags.h"

#include <sys/stat.h>

/* Where neither a configuration nor a repository says what the project is, as in a build folder beside it. */
static const char *root_of_sources(const BuildRecord *record)
{
    const char *common = NULL, *build = path_folder(record->database.path);
    FOR_EACH (const Compilation, source, record->database.listed) {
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
    FOR_EACH (const Compilation, source, record->database.listed)
        if (path_is_within(source->file, record->root))
            return true;
    return !record->database.listed->len ||
           FAIL(error, "%s names no source under '%s'; run kabicheck in the project that it was made for",
                path_relative(record->database.path), record->root);
}

static bool read_database(BuildRecord *record, const Settings *settings, const char *path, GError **error)
{
    if (!database_read(&record->database, path, NULL, &settings->trust, error))
        return false;
    bool placed = !settings->database_typed || settings->config->path || path_find_above(record->root, ".git");
    const char *root = placed ? record->root : root_of_sources(record);
    if (root == record->root)
        return check_place(record, error);

    /* What may run depends on where the project is, so the entries are vetted again. */
    g_autoptr(GPtrArray) checkouts = g_ptr_array_copy(settings->trust.checkouts, NULL, NULL);
    strings_add(checkouts, tree_checkout(root), NULL);
    record->root = root;
    Trust trust = {.checkouts = checkouts, .compilers = settings->trust.compilers};
    return database_read(&record->database, path, NULL, &trust, error);
}

/* What the build generates among the sources is kept apart from them. The folders that its flags name come first. */
static void add_generated_folders(Compilation *source, const Learnt *learnt)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    strings_add(folders, path_folder(source->file), NULL);
    FOR_EACH (const char, flag, source->flags)
        strings_add(folders, flag_folder(flag), NULL);
    strings_extend(folders, learnt->gained);
    FOR_EACH (const char, folder, folders)
        if (path_exists(learnt_generated(learnt, folder)))
            strings_add_once(source->flags, intern_format("-I%s", learnt_generated(learnt, folder)));
}

static bool read_learnt(BuildRecord *record, const Settings *settings, GError **error)
{
    /* The repository's build wrote what lies there, so a compiler among it is not the user's word. */
    g_autoptr(GPtrArray) checkouts = g_ptr_array_copy(settings->trust.checkouts, NULL, NULL);
    strings_add(checkouts, record->learnt->folder, NULL);
    Trust trust = {.checkouts = checkouts, .compilers = settings->trust.compilers};
    if (!database_read(&record->database, record->learnt->folder, record->learnt, &trust, error))
        return false;
    if (record->learnt->gained->len) {
        FOR_EACH (Compilation, source, record->database.listed)
            add_generated_folders(source, record->learnt);
    }
    return true;
}

static bool is_newer(const char *path, const char *other)
{
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_mtime > second.st_mtime;
}

static bool read_commands(BuildRecord *record, const Settings *settings, GError **error)
{
    if (settings->build) {
        record->tree = tree_read(record->root, settings->config->excluded);
        record->learnt = learn_build(settings, record->tree, error);
        return record->learnt && read_learnt(record, settings, error);
    }
    if (settings->database)
        return read_database(record, settings, settings->database, error);
    const char *found = settings->config->no_database ? NULL : database_find(record->root);
    g_autoptr(Learnt) learnt = learnt_recall(record->root);
    if (!learnt || (found && is_newer(found, learnt->folder)))
        return !found || read_database(record, settings, found, error);
    record->learnt = g_steal_pointer(&learnt);
    return read_learnt(record, settings, error);
}

bool build_record_read(BuildRecord *record, const Settings *settings, GError **error)
{
    *record = (BuildRecord){.root = settings->config->root};
    database_reset(&record->database);
    if (read_commands(record, settings, error))
        return true;
    database_reset(&record->database);
    g_clear_pointer(&record->learnt, learnt_free);
    return false;
}
