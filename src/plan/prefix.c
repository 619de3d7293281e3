#include "plan/prefix.h"

#include "base/hash.h"
#include "base/path.h"
#include "side/c/harness.h"
#include "text/include_path.h"

enum { DEEPEST_LEAD_IN = 32 };

static bool may_lead_to(Search *search, const Include *include, GHashTable *headers)
{
    if (!include->path)
        return include->computed;
    const Reach *reach = search_reach(search, include->path);
    FOR_EACH (const char, file, reach->files)
        if (g_hash_table_contains(headers, file) && !strings_contain(search_forced(search), file))
            return true;
    return reach->computed;
}

unsigned prefix_length(const Compilation *source, GHashTable *headers)
{
    const GArray *includes = search_includes(source->search, source->file);
    unsigned length = includes->len;
    while (length && !may_lead_to(source->search, &g_array_index(includes, Include, length - 1), headers))
        length--;
    return length;
}

/* The prefix is compiled in another folder, so what lies beside the source is named by its path. False if it cannot be.
 */
static bool copy_include(GString *text, const Source *source, const Include *include)
{
    const Directive *directive = include->directive;
    const char *folder = include_folder(include_name(directive->rest), path_folder(source->path), NULL);
    if (!folder) {
        g_string_append_len(text, source->code + directive->start, (gssize)(directive->end - directive->start));
        return !include->computed;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    strings_add(paths, path_join(folder, include->name), NULL);
    const char *line = harness_includes(paths, NULL);
    if (!line)
        return false;
    g_string_append_len(text, line, (gssize)strlen(line) - 1);
    for (unsigned i = directive->line; i < source_line_of(source, directive->end - 1); i++)
        g_string_append_c(text, '\n');
    return true;
}

static void close_conditionals(GString *text, const Source *source, size_t end)
{
    int open = 0;
    FOR_EACH_VALUE (const Directive, directive, source->directives)
        if (directive->start < end)
            open += g_str_has_prefix(directive->name, "if") - g_str_equal(directive->name, "endif");
    for (; open > 0; open--)
        g_string_append(text, "#endif\n");
}

const char *prefix_write(const Compilation *source, GHashTable *headers)
{
    const Source *whole = source_get(source->file);
    if (!whole || g_hash_table_contains(headers, source->file))
        return NULL;
    const GArray *includes = search_includes(source->search, source->file);
    g_autoptr(GString) text = g_string_new(harness_line(source->file, 1));
    size_t copied = 0;
    for (unsigned i = 0, length = prefix_length(source, headers); i < length; i++) {
        const Include *include = &g_array_index(includes, Include, i);
        g_string_append_len(text, whole->code + copied, (gssize)(include->directive->start - copied));
        copied = include->directive->end;
        if (!copy_include(text, whole, include))
            return NULL;
    }
    if (text_matches(text->str, "__has_include\\w*\\s*\\(\\s*[^<\\s]"))
        return NULL;
    g_string_append_c(text, '\n');
    close_conditionals(text, whole, copied);
    return intern(g_string_append(text, HARNESS_OWN_LINES)->str);
}

static bool is_pragma_once(Token directive)
{
    g_autofree char *line = g_strndup(directive.start, directive.length);
    return text_matches(line, "\\A#\\s*pragma\\s+once\\s*\\z");
}

/* The file's text up to the offset, with the files that it includes there. */
static uint64_t add_text(uint64_t hash, Search *search, const Source *source, size_t end)
{
    Tokenizer tokenizer = tokenizer_new(source->code, end);
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        if (token.kind == TOKEN_DIRECTIVE)
            token.length = (size_t)(tokenizer_skip_directive(&tokenizer) - token.start);
        if (!is_pragma_once(token))
            hash = hash_join(hash, hash_token(token));
    }
    FOR_EACH_VALUE (const Include, include, search_includes(search, source->path))
        if (include->directive->start < end)
            hash = hash_join(hash, hash_text(include->path));
    /* A quoted name that no #include holds is looked for beside the file too. */
    if (g_strstr_len(source->code, (gssize)end, "__has_include"))
        hash = hash_join(hash, hash_text(path_folder(source->path)));
    return hash;
}

uint64_t prefix_lead_in(const Compilation *source, const char *header)
{
    g_autoptr(GHashTable) goal = g_hash_table_new(NULL, NULL);
    g_hash_table_add(goal, (void *)header);
    uint64_t hash = 0;
    const char *file = source->file;
    for (unsigned depth = 0; file != header && depth < DEEPEST_LEAD_IN; depth++) {
        const Include *last = NULL;
        unsigned count = 0;
        FOR_EACH_VALUE (const Include, include, search_includes(source->search, file)) {
            if (may_lead_to(source->search, include, goal)) {
                last = include;
                count++;
            }
        }
        if (!last || compilation_reach(source)->computed)
            break;
        /* Only where one unconditional #include leads on can the text after it be left out. */
        if (count > 1 || last->directive->branch)
            return add_text(hash, source->search, source_get(file), last->directive->end);
        hash = add_text(hash, source->search, source_get(file), last->directive->start);
        file = last->path;
    }
    return hash_join(hash, hash_text(file));
}
