#include "base/scratch.h"

#include "base/path.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <unistd.h>

static GMutex lock;
static const char *root;
static const char *kept;
static bool closed;
static unsigned folders;

static bool make_root(GError **error)
{
    const char *parent = kept ? kept : g_get_tmp_dir();
    g_autofree char *template = g_build_filename(parent, "kabicheck-XXXXXX", NULL);
    if ((kept && g_mkdir_with_parents(kept, 0777) != 0) || !g_mkdtemp(template))
        return FAIL(error, "cannot make a temporary folder in %s: %s; set TMPDIR to a writable folder", parent,
                    g_strerror(errno));
    root = path_real(template);
    return true;
}

const char *scratch_folder(GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (closed) {
        (void)FAIL(error, "interrupted");
        return NULL;
    }
    if (!root && !make_root(error))
        return NULL;
    const char *folder = intern_format("%s/%u", root, ++folders);
    if (g_mkdir(folder, 0700) != 0) {
        (void)FAIL(error, "cannot make %s: %s", folder, g_strerror(errno));
        return NULL;
    }
    return folder;
}

const char *scratch_write(const char *folder, const char *name, const char *text, GError **error)
{
    const char *path = path_join(folder, name);
    return file_write(path, text, -1, 0600, error) ? path : NULL;
}

bool scratch_holds(const char *path)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return root && path_is_within(path, root);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *place)
{
    g_remove(path);
    return 0;
}

void folder_remove(const char *folder)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void scratch_release(const char *folder)
{
    if (folder && !kept)
        folder_remove(folder);
}

void scratch_keep_in(const char *folder)
{
    kept = intern(folder);
}

void scratch_keep_for_a_while(const char *folder)
{
    if (g_mkdir_with_parents(folder, 0700) != 0 || g_access(folder, W_OK) != 0)
        return;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (!file_changed_since(path_join(folder, name), g_get_real_time() - G_TIME_SPAN_HOUR))
            scratch_release(path_join(folder, name));
    scratch_keep_in(folder);
}

void scratch_remove(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    closed = true;
    /* After a signal, a worker may still add a file while the folder is being emptied. */
    for (int tries = 0; root && !kept && path_exists(root) && tries < 100; tries++)
        scratch_release(root);
}
