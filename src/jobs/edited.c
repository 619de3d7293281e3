#include "jobs/edited.h"

#include "base/path.h"
#include "base/wire.h"
#include "jobs/store.h"
#include "text/source.h"

struct Edits {
    const GPtrArray *files;
    Vocabulary *vocabulary; /* NULL until a file differs */
    GHashTable *by_file;    /* Edit */
};

Edits *edits_new(const GPtrArray *files)
{
    Edits *edits = g_new(Edits, 1);
    *edits = (Edits){.files = files, .by_file = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)edit_free)};
    return edits;
}

void edits_free(Edits *edits)
{
    g_clear_pointer(&edits->vocabulary, vocabulary_free);
    g_hash_table_unref(edits->by_file);
    g_free(edits);
}

void edits_keep_text(const char *path, const char *sum)
{
    const Source *source = store_touch(sum) ? NULL : source_get(path_real(path));
    if (!source)
        return;
    g_autofree char *own = g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)source->text, source->length);
    if (g_str_equal(own, sum))
        store_put(sum, source->text, source->length);
}

bool edits_add(Edits *edits, const char *path, const char *sum, Harmless harmless)
{
    g_autoptr(GBytes) kept = store_get(sum);
    const char *before = kept ? g_bytes_get_data(kept, NULL) : NULL;
    const Source *now = source_get(path_real(path));
    if (!before || !now || strlen(before) != g_bytes_get_size(kept) || strlen(now->text) != now->length)
        return false;
    if (!edits->vocabulary)
        edits->vocabulary = vocabulary_new(edits->files);
    Edit *edit = edit_compare(before, now->text, edits->vocabulary, harmless);
    if (edit)
        g_hash_table_insert(edits->by_file, (void *)now->path, edit);
    return edit != NULL;
}

bool edits_add_lines(Edits *edits, const GPtrArray *files, const unsigned *before, const unsigned *after)
{
    g_autoptr(GHashTable) moved = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (unsigned i = 0; i < files->len; i++)
        if (before[i] != after[i] && !g_hash_table_contains(moved, files->pdata[i]))
            g_hash_table_insert(moved, files->pdata[i], g_array_new(false, false, sizeof(MovedLine)));
    for (unsigned i = 0; i < files->len; i++)
        if (g_hash_table_contains(moved, files->pdata[i]))
            g_array_append_vals(g_hash_table_lookup(moved, files->pdata[i]), &(MovedLine){before[i], after[i]}, 1);
    GHashTableIter each;
    g_hash_table_iter_init(&each, moved);
    for (void *file, *lines; g_hash_table_iter_next(&each, &file, &lines);) {
        Edit *edit = edit_of_lines(lines);
        if (!edit)
            return false;
        g_hash_table_insert(edits->by_file, file, edit);
    }
    return true;
}

static bool move_place(const char *file, unsigned *line, unsigned *column, const void *context)
{
    const Edit *edit = g_hash_table_lookup(((const Edits *)context)->by_file, file);
    return !edit || edit_move(edit, line, column);
}

/* An error, or the name of a lambda, says "FILE:LINE:COLUMN" or "FILE:LINE". */
static bool move_mentions(GString *text, const char *file, const Edit *edit)
{
    for (const char *at = text->str; (at = strstr(at, file));) {
        const char *numbers = at + strlen(file);
        char *end = NULL;
        at = numbers;
        if (*numbers != ':' || !g_ascii_isdigit(numbers[1]))
            continue;
        unsigned line = (unsigned)g_ascii_strtoull(numbers + 1, &end, 10), column = 0;
        if (*end == ':' && g_ascii_isdigit(end[1]))
            column = (unsigned)g_ascii_strtoull(end + 1, &end, 10);
        if (!edit_move(edit, &line, &column))
            return false;
        gssize offset = numbers - text->str;
        g_string_erase(text, offset, end - numbers);
        g_string_insert(text, offset, column ? intern_format(":%u:%u", line, column) : intern_format(":%u", line));
        at = text->str + offset;
    }
    return true;
}

static bool move_text(GString *text, const void *context)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, ((const Edits *)context)->by_file);
    for (void *file, *edit; g_hash_table_iter_next(&each, &file, &edit);)
        if (!move_mentions(text, file, edit))
            return false;
    return true;
}

GBytes *edits_apply(const Edits *edits, GBytes *result)
{
    if (!g_hash_table_size(edits->by_file))
        return g_bytes_ref(result);
    GString *moved = wire_rewrite(g_bytes_get_data(result, NULL),
                                  &(WireRewriter){.place = move_place, .text = move_text, .context = edits});
    return moved ? g_string_free_to_bytes(moved) : NULL;
}
