#include "base/source.h"

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (byte & 0x80);
}

static size_t skip_literal(const char *code, size_t at, size_t length)
{
    char quote = code[at];
    for (at++; at < length && code[at] != quote && code[at] != '\n' && code[at] != '\r'; at++)
        at += code[at] == '\\';
    return at + 1;
}

static size_t comment_end(const char *code, size_t at, size_t length)
{
    if (code[at + 1] == '/')
        return at + strcspn(code + at, "\r\n");
    const char *end = memmem(code + at + 2, length - at - 2, "*/", 2);
    return end ? (size_t)(end - code) + 2 : length;
}

static char *blank_comments(const char *text, size_t length)
{
    char *code = g_memdup2(text, length + 1);
    if (g_str_has_prefix(code, "\xEF\xBB\xBF"))
        memset(code, ' ', 3);
    for (size_t at = 0; at < length;) {
        bool digit_separator = at > 0 && g_ascii_isxdigit(code[at - 1]);
        if (code[at] == '"' || (code[at] == '\'' && !digit_separator)) {
            at = skip_literal(code, at, length);
        } else if (code[at] == '/' && (code[at + 1] == '/' || code[at + 1] == '*')) {
            for (size_t end = comment_end(code, at, length); at < end; at++)
                code[at] = code[at] == '\n' || code[at] == '\r' ? code[at] : ' ';
        } else {
            at++;
        }
    }
    return code;
}

static void find_directives(Source *source)
{
    for (unsigned line = 1; line <= source_line_count(source); line++) {
        const char *start = source->code + source_offset(source, line);
        if (start[strspn(start, " \t")] != '#')
            continue;
        Directive directive = {.line = line};
        g_autoptr(GString) whole = g_string_new(source_code_line(source, line));
        while (g_str_has_suffix(whole->str, "\\") && line < source_line_count(source)) {
            g_string_truncate(whole, whole->len - 1);
            g_string_append(whole, source_code_line(source, ++line));
        }
        char *name = g_strstrip(strchr(whole->str, '#') + 1);
        size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz_");
        directive.name = intern_span(name, length);
        directive.rest = intern(g_strchug(name + length));
        g_array_append_val(source->directives, directive);
    }
}

/* #ifndef NAME, #define NAME, and an #endif as the last directive. */
static bool has_include_guard(const GArray *directives, unsigned first)
{
    if (directives->len < first + 3)
        return false;
    const Directive *all = (const Directive *)(void *)directives->data;
    const char *name = text_capture(all[first].rest,
                                    all[first].name == intern("ifndef") ? "^(\\w+)$" : "^!\\s*defined\\W*(\\w+)[ )]*$");
    if (!name || all[first + 1].name != intern("define") || name != text_capture(all[first + 1].rest, "^(\\w+)"))
        return false;
    int depth = 0;
    for (unsigned i = first; i < directives->len; i++) {
        depth += g_str_has_prefix(all[i].name, "if") - g_str_equal(all[i].name, "endif");
        if (depth == 0 || (depth == 1 && g_str_has_prefix(all[i].name, "el")))
            return depth == 0 && i == directives->len - 1;
    }
    return false;
}

static Branch *open_branch(Source *source, const Directive *directive, Branch *current, bool nested)
{
    Branch *branch = g_new0(Branch, 1);
    branch->line = branch->last_line = directive->line;
    while (g_str_has_suffix(source_code_line(source, branch->last_line), "\\"))
        branch->last_line++;
    branch->end = source_line_count(source) + 1;
    branch->condition = directive->rest;
    branch->parent = nested ? current : current->parent;
    branch->first = nested ? branch : current->first;
    if (!nested) {
        current->end = directive->line;
        current->next = branch;
    }
    g_ptr_array_add(source->branches, branch);
    return branch;
}

static void find_branches(Source *source)
{
    GArray *directives = source->directives;
    unsigned first = directives->len && g_array_index(directives, Directive, 0).name == intern("pragma");
    unsigned guard = has_include_guard(directives, first) ? first : UINT_MAX;
    Branch *current = NULL;
    for (unsigned i = 0; i < directives->len; i++) {
        Directive *directive = &g_array_index(directives, Directive, i);
        bool opens = g_str_has_prefix(directive->name, "if") && i != guard;
        if (opens || (current && g_str_has_prefix(directive->name, "el"))) {
            current = open_branch(source, directive, current, opens);
        } else if (current && g_str_equal(directive->name, "endif")) {
            current->end = directive->line;
            current = (Branch *)current->parent;
        }
        directive->branch = current;
    }
}

static Source *source_read(const char *path)
{
    char *text = NULL;
    size_t length = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, &length, NULL))
        return NULL;
    Source *source = g_new(Source, 1);
    *source = (Source){path,
                       text,
                       blank_comments(text, length),
                       length,
                       g_array_new(false, false, sizeof(size_t)),
                       g_array_new(false, false, sizeof(Directive)),
                       g_ptr_array_new()};
    for (size_t at = 0; at < length; at++)
        if (at == 0 || text[at - 1] == '\n' || (text[at - 1] == '\r' && text[at] != '\n'))
            g_array_append_val(source->line_starts, at);
    find_directives(source);
    find_branches(source);
    return source;
}

const Source *source_get(const char *path)
{
    static GMutex lock;
    static GHashTable *sources;
    if (!path)
        return NULL;
    path = intern(path);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!sources)
        sources = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(sources, path))
        g_hash_table_insert(sources, (void *)path, source_read(path));
    return g_hash_table_lookup(sources, path);
}

size_t source_offset(const Source *source, unsigned line)
{
    return line >= 1 && line <= source_line_count(source) ? g_array_index(source->line_starts, size_t, line - 1)
                                                          : source->length;
}

unsigned source_line_of(const Source *source, size_t offset)
{
    unsigned low = 1, high = source_line_count(source);
    while (low < high) {
        unsigned middle = (low + high + 1) / 2;
        if (source_offset(source, middle) <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static const char *line_of(const char *start)
{
    return intern_span(start, strcspn(start, "\r\n"));
}

const char *source_line(const Source *source, unsigned line)
{
    return line_of(source->text + source_offset(source, line));
}

const char *source_code_line(const Source *source, unsigned line)
{
    return line_of(source->code + source_offset(source, line));
}

unsigned source_find_word(const Source *source, unsigned line, const char *word)
{
    const char *code = source_code_line(source, line);
    size_t length = strlen(word);
    for (const char *at = code; length && (at = strstr(at, word)); at++)
        if ((at == code || !is_word_byte(at[-1])) && !is_word_byte(at[length]))
            return (unsigned)(at - code) + 1;
    return 0;
}

const Branch *source_branch_at(const Source *source, unsigned line)
{
    const Branch *innermost = NULL;
    FOR_EACH (const Branch, branch, source->branches)
        if (branch->line < line && line < branch->end)
            innermost = branch;
    return innermost;
}
