#include "project/outline.h"

enum { LONGEST_HEAD = 2000 };

/* Cuts the code into statements. Of each it keeps the head: the text outside brackets, as in "struct A {} ;". */
typedef struct {
    Outline *outline;
    GString *head;
    unsigned depth, line, first_line;
} Cutter;

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

void words_add(GHashTable *words, const char *text)
{
    while (*text) {
        size_t length = word_length(text);
        if (length && !g_ascii_isdigit(*text))
            g_hash_table_add(words, (void *)intern_span(text, length));
        text += MAX(length, 1);
    }
}

const char *directive_macro(const Directive *directive)
{
    bool names = g_str_equal(directive->name, "define") || g_str_equal(directive->name, "undef");
    return names ? intern_span(directive->rest, word_length(directive->rest)) : NULL;
}

bool directive_guards(const Source *source, const Directive *directive)
{
    const Directive *first = &g_array_index(source->directives, Directive, 0);
    return directive > first && !directive->branch && g_str_has_prefix(directive[-1].name, "if") &&
           directive->rest == directive_macro(directive);
}

bool directive_packs(const Directive *directive)
{
    return g_str_equal(directive->name, "pragma") &&
           (g_str_has_prefix(directive->rest, "pack") || g_str_has_prefix(directive->rest, "ms_struct"));
}

static void end_statement(Cutter *cutter)
{
    static const char data[] = "(?|\\btypedef\\b.*?(\\w+)[ \\[\\]()]*;"
                               "|\\b(?:struct|class|union|enum)\\b[^:{=<]*?(\\w+) *(?:final *)?(?::[^{]*)?\\{"
                               "|\\busing +(?!namespace)(?:\\w*::)*(\\w+)"
                               "|\\bconst(?:expr)?\\b[^(=]*?(\\w+) *=)";
    const char *head = cutter->head->str;
    bool is_function = g_str_has_suffix(head, "}");
    const char *name = is_function ? text_capture(head, "(\\w+) *\\(\\)[^(]*$") : text_capture(head, data);
    Declaration declaration = {name, is_function, cutter->first_line, cutter->line};
    if (name)
        g_array_append_val(cutter->outline->declarations, declaration);
    g_string_truncate(cutter->head, 0);
}

static void take(Cutter *cutter, char byte)
{
    GString *head = cutter->head;
    bool opens = byte == '{' || byte == '(' || byte == '[', closes = byte == '}' || byte == ')' || byte == ']';
    if (!cutter->depth &&
        (closes || (byte == '{' && text_matches(head->str, "\\b(namespace\\b[\\w: ()]*|extern *)$")))) {
        g_string_truncate(head, 0);
        return;
    }
    cutter->depth -= closes;
    if (!cutter->depth && head->len < LONGEST_HEAD && (head->len || !g_ascii_isspace(byte))) {
        cutter->first_line = head->len ? cutter->first_line : cutter->line;
        g_string_append_c(head, g_ascii_isspace(byte) ? ' ' : byte);
    }
    cutter->depth += opens;
    if (!cutter->depth &&
        (byte == ';' || (byte == '}' && text_matches(head->str, "\\(\\)( *(const|noexcept|->[^{]*))* *\\{\\}$"))))
        end_statement(cutter);
}

static const char *literal_end(const char *code, const char *at)
{
    const char *open = at > code && *at == '"' && at[-1] == 'R' ? strchr(at, '(') : NULL;
    g_autofree char *closing = open ? g_strdup_printf(")%.*s\"", (int)(open - at - 1), at + 1) : NULL;
    if (closing && strstr(open, closing))
        return strstr(open, closing) + strlen(closing);
    char quote = *at;
    for (at++; *at && *at != quote && *at != '\n'; at++)
        at += *at == '\\' && at[1] ? 1 + g_str_has_prefix(at + 1, "\r\n") : 0;
    return at + (*at == quote);
}

static const char *directive_end(const char *at)
{
    for (at += strcspn(at, "\r\n"); *at && at[-1] == '\\'; at += strcspn(at, "\r\n"))
        at += 1 + g_str_has_prefix(at, "\r\n");
    return at;
}

char *source_bare_code(const Source *source)
{
    const char *code = source->code;
    char *bare = g_memdup2(code, source->length + 1);
    for (const char *at = code; (at = strpbrk(at, "#\"'"));) {
        bool digit_separator = *at == '\'' && at > code && g_ascii_isxdigit(at[-1]);
        const char *end = *at == '#' ? directive_end(at) : digit_separator ? at + 1 : literal_end(code, at);
        memset(bare + (at - code), ' ', (size_t)(end - at));
        at = end;
    }
    return bare;
}

static void find_declarations(Outline *outline, const Source *source)
{
    g_autoptr(GString) head = g_string_new("");
    g_autofree char *code = source_bare_code(source);
    Cutter cutter = {outline, head, 0, 1, 1};
    for (size_t at = 0; cutter.line <= source_line_count(source); cutter.line++) {
        if (cutter.depth && source->code[at + strspn(source->code + at, " \t")] == '#')
            g_hash_table_add(outline->nested, GUINT_TO_POINTER(cutter.line));
        for (size_t end = source_offset(source, cutter.line + 1); at < end; at++)
            take(&cutter, code[at]);
    }
}

const Outline *outline_get(const char *path)
{
    static GHashTable *outlines;
    if (!outlines)
        outlines = g_hash_table_new(NULL, NULL);
    Outline *outline = g_hash_table_lookup(outlines, path);
    if (outline)
        return outline;
    outline = g_new(Outline, 1);
    *outline = (Outline){g_hash_table_new(NULL, NULL), g_array_new(false, false, sizeof(Declaration)),
                         g_hash_table_new(NULL, NULL)};
    g_hash_table_insert(outlines, (void *)path, outline);
    const Source *source = source_get(path);
    if (source) {
        words_add(outline->words, source->code);
        find_declarations(outline, source);
    }
    return outline;
}
