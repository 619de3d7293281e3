#include "report/patch.h"

enum { CONTEXT_LINES = 3 };

/* Whole lines of the file, from `start` to `end`, and what they become. */
typedef struct {
    size_t start, end;
    GString *text;
} Change;

static size_t line_start(const Source *source, size_t at)
{
    while (at > 0 && source->text[at - 1] != '\n')
        at--;
    return at;
}

static size_t line_end(const Source *source, size_t at)
{
    const char *newline = memchr(source->text + at, '\n', source->length - at);
    return newline ? (size_t)(newline - source->text) + 1 : source->length;
}

static void change_clear(void *change)
{
    g_string_free(((Change *)change)->text, true);
}

static GArray *changes_of(const Rewrite *rewrite)
{
    const Source *source = rewrite->source;
    GArray *changes = g_array_new(false, false, sizeof(Change));
    g_array_set_clear_func(changes, change_clear);
    const Splice *edit = (const Splice *)(void *)rewrite->edits->data, *end = edit + rewrite->edits->len;
    while (edit < end) {
        Change change = {line_start(source, edit->offset), 0, g_string_new("")};
        size_t done = change.start;
        do {
            g_string_append(g_string_append_len(change.text, source->text + done, (gssize)(edit->offset - done)),
                            edit->text);
            done = edit->offset + edit->length;
            bool whole_lines = done == line_start(source, done) &&
                               (!change.text->len || change.text->str[change.text->len - 1] == '\n');
            change.end = whole_lines ? done : line_end(source, done);
        } while (++edit < end && edit->offset < change.end);
        g_string_append_len(change.text, source->text + done, (gssize)(change.end - done));
        g_array_append_val(changes, change);
    }
    return changes;
}

/* Gives the number of lines. `out` may be NULL. */
static unsigned put_lines(GString *out, char sign, const char *text, size_t length)
{
    unsigned count = 0;
    for (const char *end = text + length; text < end; count++) {
        const char *newline = memchr(text, '\n', (size_t)(end - text)), *next = newline ? newline + 1 : end;
        if (out)
            g_string_append(g_string_append_len(g_string_append_c(out, sign), text, next - text),
                            newline ? "" : "\n\\ No newline at end of file\n");
        text = next;
    }
    return count;
}

static size_t context_start(const Source *source, size_t at)
{
    for (int i = 0; i < CONTEXT_LINES && at > 0; i++)
        at = line_start(source, at - 1);
    return at;
}

static size_t context_end(const Source *source, size_t at)
{
    for (int i = 0; i < CONTEXT_LINES; i++)
        at = line_end(source, at);
    return at;
}

static void put_hunks(GString *out, const Source *source, const GArray *changes)
{
    const Change *change = (const Change *)(void *)changes->data, *end = change + changes->len;
    unsigned shift = 0; /* lines gained so far, modulo its range */
    while (change < end) {
        g_autoptr(GString) body = g_string_new("");
        size_t done = context_start(source, change->start);
        unsigned first = put_lines(NULL, ' ', source->text, done) + 1, kept = 0, removed = 0, added = 0;
        do {
            kept += put_lines(body, ' ', source->text + done, change->start - done);
            removed += put_lines(body, '-', source->text + change->start, change->end - change->start);
            added += put_lines(body, '+', change->text->str, change->text->len);
            done = change->end;
        } while (++change < end && context_start(source, change->start) <= context_end(source, done));
        kept += put_lines(body, ' ', source->text + done, context_end(source, done) - done);
        g_string_append_printf(out, "@@ -%u,%u +%u,%u @@\n", first, kept + removed, first + shift, kept + added);
        g_string_append_len(out, body->str, (gssize)body->len);
        shift += added - removed;
    }
}

/* git quotes a name as C does, if it must. A tab ends a name that has spaces. */
static void put_name(GString *out, const char *lead, const char *name)
{
    g_autofree char *escaped = g_strescape(name, NULL);
    g_string_append_printf(out, g_str_equal(escaped, name) ? "%s %s%s\n" : "%s \"%s\"%s\n", lead, escaped,
                           strchr(name, ' ') ? "\t" : "");
}

void report_patch(GString *out, const GPtrArray *rewrites, const char *root)
{
    FOR_EACH (const Rewrite, rewrite, rewrites) {
        const char *name = rewrite->source->path + strlen(root);
        name += *name == '/';
        g_autoptr(GArray) changes = changes_of(rewrite);
        put_name(out, "---", intern_format("a/%s", name));
        put_name(out, "+++", intern_format("b/%s", name));
        put_hunks(out, rewrite->source, changes);
    }
}
