#include "side/c/toolchain/bodies.h"

#include "base/path.h"
#include "base/scratch.h"
#include "text/source.h"
#include "text/statements.h"

enum { DEEPEST_CLASS = 16 };

/* What lies between a function's braces. `start` is NULL for none. */
typedef struct {
    const char *start, *end;
} Body;

static const char *first_brace(const Statement *statement)
{
    Tokenizer tokenizer = statement_tokens(statement);
    for (Token token; tokenizer_next_code(&tokenizer, &token);)
        if (token_is(token, "{"))
            return token.start;
    return NULL;
}

/* The body of the function whose definition holds the place. "DECLARE(Name) { ... };" may be a struct, and a type may
 * depend on a constexpr function, so neither counts. */
static Body body_at(const char *text, const char *end, const char *place, unsigned depth)
{
    g_autoptr(Statements) all = statements_cut(text, (size_t)(end - text));
    FOR_EACH_VALUE (const Statement, statement, all->statements) {
        if (place < statement->start || place >= statement->end)
            continue;
        bool is_macro_call = depth == 0 && statement->name_count &&
                             statement_name(all, statement, 0).start == statement->start &&
                             statement->end[strspn(statement->end, " \t\r\n")] == ';';
        if (statement->body && !statement->evaluable && !is_macro_call)
            return (Body){statement->body + 1, statement->end - 1};
        if (statement->kind == STATEMENT_TYPE && depth < DEEPEST_CLASS && first_brace(statement))
            return body_at(first_brace(statement) + 1, statement->end, place, depth + 1);
    }
    return (Body){0};
}

static const Source *source_of(const char *place)
{
    return source_get(text_capture(place, "\\A(.+):\\d+:\\d+\\z"));
}

/* nvcc gives no column. There the function must fill the line, from its first word to its last. */
static Body body_of(const char *place)
{
    const Source *source = source_of(place);
    if (!source)
        return (Body){0};
    unsigned line = (unsigned)g_ascii_strtoull(text_capture(place, ":(\\d+):\\d+\\z"), NULL, 10);
    size_t column = g_ascii_strtoull(strrchr(place, ':') + 1, NULL, 10);
    const char *start = source->code + source_offset(source, line),
               *end = source->code + source_offset(source, line + 1);
    const char *at = column ? start + MIN(column - 1, (size_t)(end - start)) : start + strspn(start, " \t");
    Body body = body_at(source->code, source->code + source->length, at, 0);
    if (!body.start)
        return body;
    bool fills_line = body.start <= end && body.end + 1 + strspn(body.end + 1, "; \t\r\n") >= end;
    bool holds_error = column ? at >= body.start : fills_line;
    return holds_error ? body : (Body){0};
}

bool bodies_hold(const char *file, unsigned line)
{
    return file && body_of(intern_format("%s:%u:1", file, line)).start;
}

const char *bodies_with_errors(const char *errors)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    text_capture_all(errors, "^(\\S.*\\berror(?: #[-\\w]+)?\\s*:.*)$", lines);
    FOR_EACH (const char, line, lines) {
        const char *place = text_capture(line, "\\A(.+?:\\d+:\\d+): error:");
        const char *file = text_capture(line, "\\A(.+?)\\(\\d+\\): error");
        if (!place && file)
            place = intern_format("%s:%s:0", file, text_capture(line, "\\((\\d+)\\): error"));
        /* An assertion may be about a layout, wherever it stands. */
        if (!place || text_matches(line, "static[ _]assert") || !body_of(place).start)
            return NULL;
        strings_add_once(places, place);
    }
    return places->len ? strings_join(places, "\n") : NULL;
}

/* Lines and directives stay as they are. */
static void blank(char *copy, const Source *source, Body body)
{
    size_t start = (size_t)(body.start - source->code), length = (size_t)(body.end - body.start);
    Tokenizer tokenizer = tokenizer_new(body.start, length);
    for (Token token; tokenizer_next_code(&tokenizer, &token);)
        for (size_t i = 0, at = start + (size_t)(token.start - body.start); i < token.length; i++)
            if (copy[at + i] != '\n')
                copy[at + i] = ' ';
}

bool bodies_empty(const char *places, const char *folder, GPtrArray *arguments, GError **error)
{
    g_autoptr(GPtrArray) each = g_ptr_array_new();
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    text_capture_all(places, "^(.+)$", each);
    FOR_EACH (const char, place, each)
        strings_add_once(files, source_of(place)->path);
    for (unsigned i = 0; i < files->len; i++) {
        const Source *source = source_get(files->pdata[i]);
        g_autofree char *text = g_strdup(source->text);
        FOR_EACH (const char, place, each)
            if (source_of(place) == source && strlen(text) == source->length)
                blank(text, source, body_of(place));
        const char *copy = scratch_write(folder, intern_format("kabicheck-emptied-%u", i), text, error);
        if (!copy)
            return false;
        strings_add(arguments, "-Xclang", "-remap-file", "-Xclang", intern_format("%s;%s", source->path, copy), NULL);
    }
    return true;
}
