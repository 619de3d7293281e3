#include "base/path.h"

#include "base/redirect.h"
#include "base/seen.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *intern_taken(char *text)
{
    const char *interned = intern(text);
    g_free(text);
    return interned;
}

const char *path_join(const char *folder, const char *name)
{
    return intern_taken(g_build_filename(folder, name, NULL));
}

const char *path_folder(const char *path)
{
    return intern_taken(g_path_get_dirname(path));
}

const char *path_name(const char *path)
{
    return intern_taken(g_path_get_basename(path));
}

const char *path_stem(const char *path)
{
    const char *name = path_name(path);
    return intern_span(name, strcspn(name, "."));
}

const char *path_real(const char *path)
{
    path = redirect_path(path);
    const char *real = seen_answer(QUESTION_TARGET, path);
    if (real)
        return real;
    struct stat status;
    const char *slash = strrchr(path, '/');
    bool plain_name = slash && slash != path && slash[1] != '.' && slash[1] != '\0';
    /* Most files are no links, and lie in a folder that is known already. */
    if (plain_name && lstat(path, &status) == 0 && !S_ISLNK(status.st_mode))
        real = path_join(path_real(path_folder(path)), slash + 1);
    else
        real = redirect_path(intern_taken(realpath(path, NULL)));
    if (!real) {
        seen_note(QUESTION_EXISTS, path, "no");
        return intern_taken(g_canonicalize_filename(path, NULL));
    }
    seen_note(QUESTION_TARGET, path, real);
    return real;
}

const char *path_relative(const char *absolute)
{
    if (!g_path_is_absolute(absolute))
        return intern(absolute);
    g_autoptr(GString) relative = g_string_new("");
    const char *base = path_real(".");
    for (; !path_is_within(absolute, base); base = path_folder(base))
        g_string_append(relative, "../");
    const char *rest = absolute + strlen(base);
    g_string_append(relative, rest + (*rest == '/'));
    return intern(relative->len ? relative->str : ".");
}

bool path_is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return length && strncmp(path, folder, length) == 0 &&
           (path[length] == '/' || path[length] == '\0' || folder[length - 1] == '/');
}

unsigned files_nearness(const char *a, const char *b)
{
    unsigned folders = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        folders += a[i] == '/';
    return folders;
}

bool path_is_within_any(const char *path, const GPtrArray *folders)
{
    FOR_EACH (const char, folder, folders)
        if (path_is_within(path, folder))
            return true;
    return false;
}

bool path_exists(const char *path)
{
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    seen_note(QUESTION_EXISTS, path, exists ? "yes" : "no");
    return exists;
}

bool path_is_file(const char *path)
{
    bool is_file = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    seen_note(QUESTION_IS_FILE, path, is_file ? "yes" : "no");
    return is_file;
}

bool path_has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    if (!dot)
        return false;
    size_t length = strlen(dot + 1);
    for (const char *at = extensions; *at; at += strspn(at, "|")) {
        size_t listed = strcspn(at, "|");
        if (listed == length && (length == 1 ? *at == dot[1] : g_ascii_strncasecmp(at, dot + 1, length) == 0))
            return true;
        at += listed;
    }
    return false;
}

bool path_is_device_source(const char *path)
{
    return path_has_extension(path, "cu|hip|cl");
}

bool path_is_source(const char *path)
{
    return path_has_extension(path, "c|cc|cpp|cxx|c++|C|cu|hip|cl");
}

bool path_is_included_source(const char *path)
{
    return path_has_extension(path, "c|cc|cpp|cxx|c++|C|cu|hip|inc");
}

const char *path_find_above(const char *folder, const char *name)
{
    for (; !path_exists(path_join(folder, name)); folder = path_folder(folder))
        if (strlen(folder) == 1 || path_exists(path_join(folder, ".git")))
            return NULL;
    return folder;
}

const char *path_find_program(const char *name)
{
    return intern_taken(g_find_program_in_path(name));
}

const char *path_installed(const char *relative)
{
    const char *folder = path_folder(path_real("/proc/self/exe"));
    const char *beside = path_join(folder, relative);
    return path_exists(beside) ? beside : path_join(path_folder(folder), relative);
}

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

const char *file_stamp(const char *path)
{
    struct stat status;
    const char *stamp = intern("");
    if (stat(path, &status) == 0)
        stamp = intern_format("%" PRIx64 ".%" PRIx64 ".%" PRIx64 ".%" PRIx64, (uint64_t)status.st_ino,
                              (uint64_t)status.st_size, (uint64_t)nanoseconds(status.st_mtim),
                              (uint64_t)nanoseconds(status.st_ctim));
    seen_note(QUESTION_STAMP, path, stamp);
    return stamp;
}

const char *file_first_stamp(const char *path)
{
    const char *stamp = seen_answer(QUESTION_STAMP, path);
    return stamp ? stamp : file_stamp(path);
}

bool file_was_settled(const char *path, int64_t time)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    /* Some file systems keep whole seconds, or even ones. The others follow the kernel's tick. */
    int64_t tick = status.st_ctim.tv_nsec ? 20 * G_TIME_SPAN_MILLISECOND : 2 * G_TIME_SPAN_SECOND;
    return nanoseconds(status.st_ctim) / 1000 + tick < time;
}

bool file_changed_since(const char *path, int64_t time)
{
    struct stat status;
    return stat(path, &status) == 0 && nanoseconds(status.st_ctim) / 1000 >= time;
}

bool file_write(const char *path, const char *bytes, gssize length, int mode, GError **error)
{
    /* GLib 2.74 leaves the end of a longer file in place. */
    g_unlink(path);
    return g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_NONE, mode, error);
}
