#include "base/replace.h"

#include "base/path.h"
#include "base/redirect.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST "system.posix_acl_access"

static bool cannot_write(const char *path, const char *reason, GError **error)
{
    return FAIL(error, "cannot write '%s': %s", path_relative(path), reason);
}

bool file_can_be_replaced(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return cannot_write(path, "it is not a regular file", error);
        /* The mode counts for root too, whom access() lets write anything. */
        if (!(status.st_mode & 0222) || access(path, W_OK) != 0)
            return cannot_write(path, "it is read-only", error);
        if (status.st_nlink > 1)
            return cannot_write(path, "it has another hard link, which would be split from it", error);
    } else if (g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
        return cannot_write(path, "it is a link that leads to no file", error);
    }
    if (access(path_folder(redirect_undo(path_real(path))), W_OK | X_OK) != 0)
        return cannot_write(path, g_strerror(errno), error);
    return true;
}

bool file_is_stream(const char *path)
{
    if (text_matches(path, "\\A/(dev/std(out|err)|(dev|proc/self)/fd/\\d+)\\z"))
        return true;
    struct stat status;
    return stat(path, &status) == 0 &&
           (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

static bool write_all(int file, const char *text, size_t length)
{
    while (length) {
        ssize_t written = write(file, text, length);
        if (written < 0)
            return false;
        text += written;
        length -= (size_t)written;
    }
    return true;
}

/* Only the access list must arrive. Other attributes, such as a security label, may not be ours to set. */
static bool copy_attributes(const char *original, int copy)
{
    char names[4096], value[4096];
    /* The copy has inherited its folder's list, which the original may not have. */
    (void)fremovexattr(copy, ACCESS_LIST);
    ssize_t length = listxattr(original, names, sizeof names);
    for (const char *name = names; name < names + MAX(length, 0); name += strlen(name) + 1) {
        ssize_t size = getxattr(original, name, value, sizeof value);
        bool copied = size >= 0 && fsetxattr(copy, name, value, (size_t)size, 0) == 0;
        if (!copied && g_str_equal(name, ACCESS_LIST))
            return false;
    }
    return true;
}

/* A new file keeps what the umask gave it. */
static bool copy_permissions(const char *original, int copy)
{
    struct stat status;
    if (stat(original, &status) != 0)
        return true;
    return copy_attributes(original, copy) && fchown(copy, status.st_uid, status.st_gid) == 0 &&
           fchmod(copy, status.st_mode & 07777) == 0;
}

/* Writes the new text beside the file, and adds that copy's path to the list. */
static bool stage(const Replacement *replacement, GPtrArray *copies, GError **error)
{
    const char *path = replacement->path;
    if (!file_can_be_replaced(path, error))
        return false;
    g_autofree char *copy = g_build_filename(path_folder(redirect_undo(path_real(path))), ".kabicheck-XXXXXX", NULL);
    int file = g_mkstemp_full(copy, O_WRONLY | O_CLOEXEC, path_exists(path) ? 0600 : 0666);
    if (file < 0)
        return cannot_write(path, g_strerror(errno), error);
    strings_add(copies, copy, NULL);
    const char *fault = NULL;
    if (!write_all(file, replacement->text, replacement->length) || fsync(file) != 0)
        fault = g_strerror(errno);
    else if (!copy_permissions(path, file))
        fault = intern_format("it would lose its owner or its mode (%s)", g_strerror(errno));
    close(file);
    return !fault || cannot_write(path, fault, error);
}

bool files_replace(const Replacement *replacements, size_t count, GError **error)
{
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    bool whole = true;
    for (size_t i = 0; whole && i < count; i++)
        whole = stage(&replacements[i], copies, error);
    for (unsigned i = 0; i < copies->len; i++) {
        if (whole && g_rename(copies->pdata[i], redirect_undo(path_real(replacements[i].path))) != 0)
            whole = cannot_write(replacements[i].path, g_strerror(errno), error);
        if (!whole)
            g_unlink(copies->pdata[i]);
    }
    return whole;
}

bool file_replace(const char *path, const char *text, size_t length, GError **error)
{
    return files_replace(&(Replacement){path, text, length}, 1, error);
}
