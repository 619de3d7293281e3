#include "fix/rewrite.h"

#include "base/path.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

static void rewrite_free(void *data)
{
    Rewrite *rewrite = data;
    g_array_unref(rewrite->edits);
    g_string_free(rewrite->text, true);
    g_free(rewrite);
}

static int order_edits(const void *a, const void *b)
{
    const Edit *first = a, *second = b;
    if (first->file != second->file)
        return strcmp(first->file, second->file);
    if (first->offset != second->offset)
        return first->offset < second->offset ? -1 : 1;
    return first->length != second->length ? (first->length < second->length ? -1 : 1)
                                           : strcmp(first->text, second->text);
}

GPtrArray *rewrites_from_edits(GArray *edits)
{
    GPtrArray *rewrites = g_ptr_array_new_with_free_func(rewrite_free);
    Rewrite *rewrite = NULL;
    const Edit *last = NULL;
    g_array_sort(edits, order_edits);
    FOR_EACH_VALUE (const Edit, edit, edits) {
        if (!last || last->file != edit->file) {
            rewrite = g_new(Rewrite, 1);
            *rewrite = (Rewrite){source_get(edit->file), g_array_new(false, false, sizeof(Edit)), g_string_new("")};
            g_ptr_array_add(rewrites, rewrite);
        } else if (order_edits(last, edit) == 0 || edit->offset < last->offset + last->length) {
            continue;
        }
        g_array_append_val(rewrite->edits, *edit);
        last = edit;
    }
    FOR_EACH (Rewrite, each, rewrites) {
        size_t done = 0;
        FOR_EACH_VALUE (const Edit, edit, each->edits) {
            g_string_append(g_string_append_len(each->text, each->source->text + done, (gssize)(edit->offset - done)),
                            edit->text);
            done = edit->offset + edit->length;
        }
        g_string_append_len(each->text, each->source->text + done, (gssize)(each->source->length - done));
    }
    return rewrites;
}

/* Writes the new text beside the file, and gives that copy's path. */
static const char *stage(const Rewrite *rewrite, GError **error)
{
    const char *path = rewrite->source->path;
    g_autofree char *now = NULL;
    size_t length = 0;
    GStatBuf status;
    if (!g_file_get_contents(path, &now, &length, error))
        return NULL;
    if (g_lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || length != rewrite->source->length ||
        memcmp(now, rewrite->source->text, length) != 0) {
        (void)FAIL(error, "'%s' has changed during the run", path_relative(path));
        return NULL;
    }
    g_autofree char *unique = g_uuid_string_random();
    const char *copy = intern_format("%s/.kabicheck-%s", path_folder(path), unique);
    if (!g_file_set_contents_full(copy, rewrite->text->str, (gssize)rewrite->text->len,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error))
        return NULL;
    /* Only root may give a file away, and only root needs to. */
    if ((geteuid() != 0 || chown(copy, status.st_uid, status.st_gid) == 0) &&
        g_chmod(copy, (int)(status.st_mode & 07777)) == 0)
        return copy;
    (void)FAIL(error, "cannot keep the mode of '%s': %s", path_relative(path), g_strerror(errno));
    g_unlink(copy);
    return NULL;
}

bool rewrites_apply(const GPtrArray *rewrites, GError **error)
{
    g_autoptr(GPtrArray) staged = g_ptr_array_new();
    FOR_EACH (const Rewrite, rewrite, rewrites) {
        const char *copy = stage(rewrite, error);
        if (!copy)
            break;
        strings_add(staged, copy, NULL);
    }
    bool whole = staged->len == rewrites->len;
    for (unsigned i = 0; i < staged->len; i++) {
        const char *path = ((const Rewrite *)rewrites->pdata[i])->source->path;
        if (whole && g_rename(staged->pdata[i], path) != 0)
            whole = FAIL(error, "cannot replace '%s': %s", path_relative(path), g_strerror(errno));
        if (!whole)
            g_unlink(staged->pdata[i]);
    }
    return whole;
}
