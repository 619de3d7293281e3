#include "side/c/slice_lines.h"

#include "base/path.h"
#include "jobs/edited.h"
#include "text/line_marker.h"

static const char *file_of(GHashTable *known, const char *name, const char *folder)
{
    if (!g_hash_table_contains(known, name)) {
        const char *path = path_real(g_path_is_absolute(name) ? name : path_join(folder, name));
        /* Each job has a folder of its own. */
        g_hash_table_insert(known, (void *)name, (void *)(path_is_within(path, folder) ? path_name(path) : path));
    }
    return g_hash_table_lookup(known, name);
}

SliceLines slice_lines_read(const GString *slice, const char *folder)
{
    SliceLines lines = {
        .code = g_string_new(""), .numbers = g_array_new(false, false, sizeof(unsigned)), .files = g_ptr_array_new()};
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    const char *file = "", *written = file;
    unsigned number = 1;
    for (const char *line = slice->str, *end; *line; line = end + (*end != '\0'), number++) {
        end = strchrnul(line, '\n');
        LineMarker marker;
        if (*line == '#' && line_marker_read(line, (size_t)(end - line), &marker)) {
            file = file_of(known, marker.name, path_real(folder));
            number = marker.line;
        } else if (line + strspn(line, " \t") < end) {
            if (file != written)
                g_string_append_printf(lines.code, "# %s\n", file);
            written = file;
            g_string_append_c(g_string_append_len(lines.code, line, end - line), '\n');
            g_array_append_val(lines.numbers, number);
            g_ptr_array_add(lines.files, (void *)file);
        }
    }
    return lines;
}

void slice_lines_clear(SliceLines *lines)
{
    g_string_free(lines->code, true);
    g_array_unref(lines->numbers);
    g_ptr_array_unref(lines->files);
}

GBytes *slice_lines_attach(const SliceLines *lines, GBytes *result)
{
    GString *both = g_string_new_len(lines->numbers->data, (gssize)(lines->numbers->len * sizeof(unsigned)));
    g_string_append_len(both, g_bytes_get_data(result, NULL), (gssize)g_bytes_get_size(result));
    return g_string_free_to_bytes(both);
}

GBytes *slice_lines_move(const SliceLines *lines, GBytes *attached)
{
    size_t size = lines->numbers->len * sizeof(unsigned);
    g_autofree unsigned *before = g_memdup2(g_bytes_get_data(attached, NULL), size);
    g_autoptr(GBytes) result = g_bytes_new_from_bytes(attached, size, g_bytes_get_size(attached) - size);
    g_autoptr(Edits) edits = edits_new(NULL);
    if (!edits_add_lines(edits, lines->files, before, (const unsigned *)(void *)lines->numbers->data))
        return NULL;
    return edits_apply(edits, result);
}
