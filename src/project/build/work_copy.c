#include "project/build/work_copy.h"

#include "base/path.h"
#include "base/scratch.h"
#include "project/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define COPY_NAME "kabicheck-copy"

/* A larger file, or a fuller folder, is data that a build only reads, so a link serves. */
enum { LARGEST_COPIED = 4 << 20, MOST_NAMES = 5000 };

static GPtrArray *names_in(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (!g_str_equal(name, ".git"))
            g_ptr_array_add(names, g_strdup(name));
    return names;
}

static bool fail_to_write(const char *path, GError **error)
{
    return FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
}

static bool make_link(const char *target, const char *path, GError **error)
{
    return symlink(target, path) == 0 || fail_to_write(path, error);
}

static bool is_installed_software(const char *folder)
{
    return g_file_test(path_join(folder, "pyvenv.cfg"), G_FILE_TEST_EXISTS) ||
           g_file_test(path_join(folder, "conda-meta"), G_FILE_TEST_EXISTS) ||
           g_str_equal(path_name(folder), "node_modules");
}

/* With its mode and its time, which make goes by. One that cannot be read is left out. */
static bool copy_file(const char *path, const struct stat *status, const char *to, GError **error)
{
    g_autofree char *bytes = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &bytes, &length, NULL))
        return true;
    int mode = (int)(status->st_mode & S_IRWXU) | S_IWUSR;
    if (!file_write(to, bytes, (gssize)length, mode, error))
        return false;
    return utimensat(AT_FDCWD, to, (struct timespec[]){status->st_atim, status->st_mtim}, 0) == 0 ||
           fail_to_write(to, error);
}

static bool copy_entry(const WorkCopy *copy, const char *path, GError **error)
{
    g_autofree char *to = g_strconcat(copy->prefix, path, NULL);
    struct stat status;
    if (lstat(path, &status) != 0 || scratch_holds(path))
        return true;
    bool leads_to_top = path_is_within(copy->top, path);
    if (!leads_to_top && !path_is_within(path, copy->top))
        return make_link(path, to, error);
    if (S_ISLNK(status.st_mode)) {
        g_autofree char *target = g_file_read_link(path, error);
        return target &&
               make_link(path_is_within(target, copy->top) ? path_join(copy->prefix, target) : target, to, error);
    }
    if (S_ISREG(status.st_mode) && status.st_size <= LARGEST_COPIED && !path_has_extension(path, "o|a|so|pyc|png|jpg"))
        return copy_file(path, &status, to, error);
    g_autoptr(GPtrArray) names = names_in(path);
    if (!S_ISDIR(status.st_mode) || (!leads_to_top && (names->len > MOST_NAMES || is_installed_software(path))))
        return make_link(path, to, error);
    if (g_mkdir_with_parents(to, 0700) != 0)
        return fail_to_write(to, error);
    FOR_EACH (const char, name, names) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (!copy_entry(copy, inner, error))
            return false;
    }
    return true;
}

bool work_copy_make(WorkCopy *copy, const char *top, const char *kept, GError **error)
{
    const char *folder = scratch_folder(error);
    if (!folder)
        return false;
    *copy = (WorkCopy){
        .top = top, .prefix = path_join(folder, COPY_NAME), .build = path_join(folder, "build"), .kept = kept};
    if (g_mkdir(copy->build, 0700) != 0)
        return fail_to_write(copy->build, error);
    /* A folder above the project may be closed to listing, so the project is also copied by its own name. */
    return copy_entry(copy, "/", error) &&
           (g_file_test(path_join(copy->prefix, top), G_FILE_TEST_EXISTS) || copy_entry(copy, top, error));
}

char *work_copy_restore_paths(const WorkCopy *copy, const char *text)
{
    /* Meson names a source by the way to it from the build folder. */
    g_autofree char *absolute = g_regex_replace_literal(pattern("(\\.\\./)+" COPY_NAME), text, -1, 0, "", 0, NULL);
    GString *restored = g_string_new(absolute);
    g_string_replace(restored, copy->prefix, "", 0);
    g_string_replace(restored, copy->build, path_join(copy->kept, "build"), 0);
    return g_string_free(restored, false);
}

static bool is_unchanged(const WorkCopy *copy, const char *path, const struct stat *status)
{
    struct stat original;
    if (!path_is_within(path, copy->prefix) || lstat(path + strlen(copy->prefix), &original) != 0)
        return false;
    return S_ISLNK(status->st_mode) || (original.st_size == status->st_size && original.st_mtime == status->st_mtime);
}

/* Some libraries' headers have no extension. */
static bool may_be_read_by_compiler(const char *path)
{
    return tree_is_code(path) || path_has_extension(path, "rsp|hxx") || !strchr(path_name(path), '.');
}

static bool save_file(const WorkCopy *copy, const char *path, bool is_link, const char *to, GError **error)
{
    g_autofree char *text = is_link ? g_file_read_link(path, NULL) : NULL;
    size_t length = 0;
    if (!text && (!g_file_get_contents(path, &text, &length, NULL) || strlen(text) != length))
        return true;
    if (g_mkdir_with_parents(path_folder(to), 0700) != 0)
        return fail_to_write(to, error);
    g_autofree char *target = is_link ? g_canonicalize_filename(text, path_folder(path)) : NULL;
    g_autofree char *restored = work_copy_restore_paths(copy, is_link ? target : text);
    if (is_link)
        return make_link(restored, to, error);
    return file_write(to, restored, -1, 0600, error);
}

static bool save_folder(const WorkCopy *copy, const char *folder, const char *to, GPtrArray *gained, GError **error)
{
    g_autoptr(GPtrArray) names = names_in(folder);
    FOR_EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *saved = g_build_filename(to, name, NULL);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        bool is_link = S_ISLNK(status.st_mode);
        bool is_new = (is_link || S_ISREG(status.st_mode)) && !is_unchanged(copy, path, &status);
        if (S_ISDIR(status.st_mode) && !save_folder(copy, path, saved, gained, error))
            return false;
        if (!is_new || !may_be_read_by_compiler(path))
            continue;
        if (!save_file(copy, path, is_link, saved, error))
            return false;
        if (gained && tree_is_code(path))
            strings_add_once(gained, folder + strlen(copy->prefix));
    }
    return true;
}

bool work_copy_save(const WorkCopy *copy, const char *folder, GPtrArray *gained, GError **error)
{
    const char *generated = path_join(path_join(folder, "generated"), copy->top);
    return save_folder(copy, copy->build, path_join(folder, "build"), NULL, error) &&
           save_folder(copy, path_join(copy->prefix, copy->top), generated, gained, error);
}
