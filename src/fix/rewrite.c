#include "fix/rewrite.h"

#include "base/path.h"
#include "base/replace.h"

static void rewrite_free(void *data)
{
    Rewrite *rewrite = data;
    g_array_unref(rewrite->edits);
    g_string_free(rewrite->text, true);
    g_free(rewrite);
}

static int order_edits(const void *a, const void *b)
{
    const Splice *first = a, *second = b;
    if (first->file != second->file)
        return strcmp(first->file, second->file);
    if (first->offset != second->offset)
        return first->offset < second->offset ? -1 : 1;
    if (first->length != second->length)
        return first->length < second->length ? -1 : 1;
    return strcmp(first->text, second->text);
}

GPtrArray *rewrites_from_edits(GArray *edits)
{
    GPtrArray *rewrites = g_ptr_array_new_with_free_func(rewrite_free);
    Rewrite *rewrite = NULL;
    const Splice *last = NULL;
    g_array_sort(edits, order_edits);
    FOR_EACH_VALUE (const Splice, edit, edits) {
        if (!last || last->file != edit->file) {
            rewrite = g_new(Rewrite, 1);
            *rewrite = (Rewrite){source_get(edit->file), g_array_new(false, false, sizeof(Splice)), g_string_new("")};
            g_ptr_array_add(rewrites, rewrite);
        } else if (order_edits(last, edit) == 0 || edit->offset < last->offset + last->length) {
            continue;
        }
        g_array_append_val(rewrite->edits, *edit);
        last = edit;
    }
    FOR_EACH (Rewrite, each, rewrites) {
        size_t done = 0;
        FOR_EACH_VALUE (const Splice, edit, each->edits) {
            g_string_append(g_string_append_len(each->text, each->source->text + done, (gssize)(edit->offset - done)),
                            edit->text);
            done = edit->offset + edit->length;
        }
        g_string_append_len(each->text, each->source->text + done, (gssize)(each->source->length - done));
    }
    return rewrites;
}

static bool is_unchanged(const Source *source, GError **error)
{
    g_autofree char *now = NULL;
    size_t length = 0;
    if (!g_file_get_contents(source->path, &now, &length, error))
        return false;
    if (g_file_test(source->path, G_FILE_TEST_IS_SYMLINK) || length != source->length ||
        memcmp(now, source->text, length) != 0)
        return FAIL(error, "'%s' has changed during the run", path_relative(source->path));
    return true;
}

bool rewrites_apply(const GPtrArray *rewrites, GError **error)
{
    g_autoptr(GArray) replacements = g_array_new(false, false, sizeof(Replacement));
    FOR_EACH (const Rewrite, rewrite, rewrites) {
        if (!is_unchanged(rewrite->source, error))
            return false;
        Replacement replacement = {rewrite->source->path, rewrite->text->str, rewrite->text->len};
        g_array_append_val(replacements, replacement);
    }
    return files_replace((const void *)replacements->data, replacements->len, error);
}
