#include "side/c/preamble.h"

#include "base/path.h"
#include "side/c/toolchain/sdk.h"
#include "side/flags.h"
#include "text/include_path.h"

typedef struct {
    const Side *side;
    GPtrArray *folders; /* of the project */
    GHashTable *entered;
    GString *text;
    size_t whole, vendors; /* lengths of the text at which no conditional is open */
    bool has_vendors;      /* since `vendors` */
} PreambleWalk;

/* Each of these is false at the first thing that a preamble cannot hold. */
static bool walk_file(PreambleWalk *walk, const char *path);

static bool walk_include(PreambleWalk *walk, IncludeName include, const char *beside, bool conditional)
{
    if (!include.name || strchr(include.name, '>'))
        return false;
    const char *own = include_file(include, beside, walk->folders);
    if (own)
        return !conditional && walk_file(walk, own);
    if (include.quoted && !header_vendor(include.name))
        return false;
    /* CUDA includes its runtime header unasked. */
    if (walk->side->kind->language == LANGUAGE_CUDA && g_str_equal(include.name, "cuda_runtime.h"))
        return true;
    g_string_append_printf(walk->text, "#include <%s>\n", include.name);
    walk->has_vendors |= header_vendor(include.name) != VENDOR_NONE;
    return true;
}

static void mark_end(PreambleWalk *walk)
{
    walk->whole = walk->text->len;
    if (walk->has_vendors)
        walk->vendors = walk->whole;
    walk->has_vendors = false;
}

static bool has_code(const Source *source, size_t from, size_t to)
{
    return from + strspn(source->code + from, " \t\r\n\f") < to;
}

static bool walk_file(PreambleWalk *walk, const char *path)
{
    const Source *source = source_get(path);
    if (!source)
        return false;
    if (!g_hash_table_add(walk->entered, (void *)path))
        return true;
    size_t at = 0;
    unsigned depth = 0;
    bool guard_opened = false;
    FOR_EACH_VALUE (const Directive, directive, source->directives) {
        if (has_code(source, at, directive->start))
            return false;
        at = directive->end;
        const char *name = directive->name;
        bool opens = g_str_has_prefix(name, "if"), closes = g_str_equal(name, "endif");
        /* An include guard is no branch. */
        bool of_guard =
            (opens && !directive->branch) || (guard_opened && g_str_equal(name, "define")) || (closes && depth == 0);
        guard_opened = opens && of_guard;
        /* A file that only says `#ifndef NDEBUG`, `#define NDEBUG` has a guard's shape too. */
        if (guard_opened && !text_matches(directive->rest, "(?i)_(h|hh|hpp|hxx|cuh|inc|included|guard)(_|\\b)"))
            return false;
        if (of_guard || (g_str_equal(name, "pragma") && g_str_equal(directive->rest, "once")))
            continue;
        if (g_str_equal(name, "include")) {
            if (!walk_include(walk, include_name(directive->rest), path_folder(path), depth > 0))
                return false;
        } else if (opens || closes || g_str_has_prefix(name, "el")) {
            g_string_append_printf(walk->text, "#%s %s\n", name, directive->rest);
            depth = depth + opens - closes;
        } else {
            return false;
        }
        if (depth == 0)
            mark_end(walk);
    }
    return !has_code(source, at, source->length);
}

static void walk_text(PreambleWalk *walk, const char *text)
{
    Tokenizer tokenizer = tokenizer_new(text, strlen(text));
    for (Token token, name, operand; tokenizer_next(&tokenizer, &token);) {
        if (token.kind == TOKEN_COMMENT)
            continue;
        if (token.kind != TOKEN_DIRECTIVE || !tokenizer_next(&tokenizer, &name))
            return;
        if (token_is(name, "include")) {
            if (!tokenizer_next(&tokenizer, &operand) ||
                !walk_include(walk, include_name(token_text(operand)), NULL, false))
                return;
            mark_end(walk);
        } else if (!token_is(name, "line")) {
            return;
        }
        tokenizer_skip_directive(&tokenizer);
    }
}

Preamble preamble_of(const Side *side, const char *text)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    FOR_EACH (const char, flag, side->flags)
        if (flag_folder(flag) && !path_is_within_any(flag_folder(flag), side->system_folders))
            strings_add(folders, flag_folder(flag), NULL);
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) written = g_string_new("");
    PreambleWalk walk = {.side = side, .folders = folders, .entered = entered, .text = written};
    walk_text(&walk, text);
    return (Preamble){intern_span(written->str, walk.whole), intern_span(written->str, walk.vendors)};
}
