#include "side/hlsl/macros.h"

#include "base/path.h"
#include "text/source.h"

#define WORDS "\\b([A-Za-z_]\\w*)"

static bool is_given(const Macros *macros, const char *macro)
{
    FOR_EACH (const char, flag, macros->side->flags)
        if (text_capture(flag, "\\A-[DU](\\w+)") == macro)
            return true;
    /* The compilers' own begin with an underscore. */
    return *macro == '_' || g_str_equal(macro, "defined");
}

static bool is_defined(const Macros *macros, const char *macro)
{
    FOR_EACH (const char, file, macros->files)
        FOR_EACH_VALUE (const Directive, directive, source_directives(file))
            if (g_str_has_prefix(directive->rest, macro) && g_str_equal(directive->name, "define") &&
                text_capture(directive->rest, "\\A(\\w+)") == macro)
                return true;
    return false;
}

/* `#ifndef COUNT` gives only a default, which a host that has the string "COUNT" may replace. */
static bool is_replaced_default(const Macros *macros, const char *word)
{
    const Source *host = source_get(macros->host);
    if (!host || !is_defined(macros, word) || is_given(macros, word) ||
        !strstr(host->code, intern_format("\"%s\"", word)))
        return false;
    FOR_EACH (const char, file, macros->files)
        FOR_EACH_VALUE (const Directive, directive, source_directives(file))
            if (g_str_has_prefix(directive->name, "if") && strstr(directive->rest, word))
                return true;
    return false;
}

static void add_open(const Macros *macros, const Branch *branch, GPtrArray *open)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    text_capture_all(branch->condition, WORDS, words);
    FOR_EACH (const char, word, words)
        if (!is_given(macros, word) && !is_defined(macros, word))
            strings_add_once(open, word);
}

static const char *code_between(const Source *source, unsigned first_line, unsigned last_line)
{
    size_t start = source_offset(source, first_line);
    return intern_span(source->code + start, source_offset(source, MAX(first_line, last_line) + 1) - start);
}

const char *macros_open_in(const Macros *macros, const HlslType *type)
{
    while (type->kind == HLSL_ARRAY)
        type = type->element;
    const Source *source = type->last_line ? source_get(path_real(type->location.file)) : NULL;
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    FOR_EACH (const Branch, branch, source ? source->branches : NULL)
        if (branch->line > type->location.line && branch->line < type->last_line)
            add_open(macros, branch, open);
    if (source)
        text_capture_all(code_between(source, type->location.line, type->last_line), WORDS, words);
    FOR_EACH (const char, word, words)
        if (is_replaced_default(macros, word))
            strings_add(open, word, NULL);
    FOR_EACH_VALUE (const HlslMember, member, type->members)
        if (!open->len)
            strings_add(open, macros_open_in(macros, member->type), NULL);
    return open->len ? open->pdata[0] : NULL;
}

GPtrArray *macros_around_buffers(const Macros *macros)
{
    GPtrArray *open = g_ptr_array_new();
    FOR_EACH (const char, file, macros->files) {
        const Source *source = source_get(file);
        FOR_EACH (const Branch, branch, source ? source->branches : NULL)
            if (text_matches(code_between(source, branch->line, branch->end),
                             "^[^#\\n]*\\b([ct]buffer\\s|\\w*(Constant|Structured)Buffer\\s*<)"))
                add_open(macros, branch->first, open);
    }
    return open;
}

void macros_add_uses(const Macros *macros, HlslShader *shader)
{
    FOR_EACH (const char, file, macros->files) {
        const Source *source = source_get(file);
        FOR_EACH (const Branch, branch, source ? source->branches : NULL) {
            g_autoptr(GPtrArray) open = g_ptr_array_new();
            g_autoptr(GPtrArray) words = g_ptr_array_new();
            for (const Branch *arm = branch->first; arm != branch->next; arm = arm->next)
                add_open(macros, arm, open);
            if (open->len)
                text_capture_all(code_between(source, branch->line, branch->end), WORDS, words);
            FOR_EACH (char, word, words)
                g_hash_table_insert(shader->uses, word, GUINT_TO_POINTER(USED_WHOLE));
        }
    }
}
