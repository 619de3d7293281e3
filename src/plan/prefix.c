#include "plan/prefix.h"

#include "base/hash.h"
#include "base/path.h"
#include "side/c/harness.h"
#include "text/include_path.h"
#include "text/outline.h"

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

static bool is_pragma_once(const Directive *directive)
{
    return g_str_equal(directive->name, "pragma") && text_matches(directive->rest, "\\Aonce\\s*\\z");
}

/* Whether no other file of the source can tell that the file's include guard is defined. */
static bool has_private_guard(const Compilation *source, const Source *file)
{
    if (!file->guard || strstr(strings_join(source->flags, " "), directive_macro(file->guard + 1)))
        return false;
    FOR_EACH (const char, other, compilation_reach(source)->files)
        if (other != file->path && g_hash_table_contains(outline_get(other)->words, directive_macro(file->guard + 1)))
            return false;
    return true;
}

static bool is_read_once(const Compilation *source, const Source *file)
{
    const Directive *all = (const Directive *)(void *)file->directives->data;
    if (file->directives->len && is_pragma_once(all))
        return true;
    if (!has_private_guard(source, file))
        return false;
    FOR_EACH_VALUE (const Directive, directive, file->directives)
        if (g_str_equal(directive->name, "undef") && directive_macro(directive) == directive_macro(file->guard + 1))
            return false;
    return strspn(file->code, " \t\r\n") == file->guard->start &&
           !text_matches(file->code + all[file->directives->len - 1].end, "\\S");
}

/* The file's text up to the offset, with the files that it includes there. */
static uint64_t add_text(uint64_t hash, const Compilation *reader, const Source *source, size_t end)
{
    const GArray *includes = search_includes(reader->search, source->path);
    const Directive *directive = (const Directive *)(void *)source->directives->data;
    const Directive *guard = has_private_guard(reader, source) ? source->guard : NULL;
    Tokenizer tokenizer = tokenizer_new(source->text, end);
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        if (token.kind == TOKEN_DIRECTIVE) {
            tokenizer_skip_directive(&tokenizer);
            bool is_guard = is_pragma_once(directive) || (guard && (directive == guard || directive == guard + 1));
            if (!is_guard)
                hash = hash_join(hash, hash_bytes(source->code + directive->start, directive->end - directive->start));
            directive++;
        } else if (token.kind != TOKEN_COMMENT) {
            hash = hash_join(hash, hash_token(token));
        }
    }
    FOR_EACH_VALUE (const Include, include, includes)
        if (include->directive->start < end)
            hash = hash_join(hash, hash_text(include->path));
    /* A quoted name that no #include holds is looked for beside the file too. */
    if (g_strstr_len(source->code, (gssize)end, "__has_include"))
        hash = hash_join(hash, hash_text(path_folder(source->path)));
    return hash;
}

static bool surely_leads_to(Search *search, const Include *include, const char *header)
{
    return include->path && !include->directive->branch &&
           (include->path == header || reach_is_certain(search_reach(search, include->path), header));
}

uint64_t prefix_lead_in(const Compilation *source, const char *header)
{
    g_autoptr(GHashTable) goal = g_hash_table_new(NULL, NULL);
    g_hash_table_add(goal, (void *)header);
    bool first_counts = source_get(header) && is_read_once(source, source_get(header));
    uint64_t hash = 0;
    const char *file = source->file;
    for (unsigned depth = 0; file != header && depth < DEEPEST_LEAD_IN; depth++) {
        const Include *last = NULL;
        unsigned count = 0;
        FOR_EACH_VALUE (const Include, include, search_includes(source->search, file)) {
            if (may_lead_to(source->search, include, goal)) {
                last = include;
                count++;
                if (first_counts && count == 1 && surely_leads_to(source->search, include, header))
                    break;
            }
        }
        if (!last || compilation_reach(source)->computed)
            break;
        /* Only where one unconditional #include leads on can the text after it be left out. */
        if (count > 1 || last->directive->branch)
            return add_text(hash, source, source_get(file), last->directive->end);
        hash = add_text(hash, source, source_get(file), last->directive->start);
        /* A header that includes this file in turn gets nothing from it. */
        if (reach_has(search_reach(source->search, header), file))
            hash = hash_join(hash, hash_text(file));
        file = last->path;
    }
    return hash_join(hash, hash_text(file));
}
