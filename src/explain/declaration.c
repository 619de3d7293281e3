/* Finds a declaration's text from its line and name. No more of the language is parsed than its punctuation. */
#include "explain/cause_context.h"

static bool starts_directive(const Source *source, size_t newline)
{
    const char *next = source->code + newline + 1;
    return source->code[newline] == '\n' && next[strspn(next, " \t")] == '#';
}

static bool ends_directive(const Source *source, size_t newline)
{
    size_t start = newline;
    while (start > 0 && source->code[start - 1] != '\n')
        start--;
    return source->code[newline] == '\n' && source->code[start + strspn(source->code + start, " \t")] == '#';
}

static size_t statement_start(const Source *source, size_t at)
{
    const char *code = source->code;
    for (int depth = 0; at > 0; at--) {
        char before = code[at - 1];
        depth += (before == ')') - (before == '(');
        bool label = before == ':' && code[at] != ':' && (at < 2 || code[at - 2] != ':');
        if (depth < 0 || strchr(";{}", before) || (label && depth == 0) || ends_directive(source, at - 1))
            break;
    }
    return at + strspn(code + at, " \t\r\n");
}

static size_t declarator_end(const Source *source, size_t at)
{
    for (int depth = 0; at < source->length; at++) {
        char next = source->code[at];
        depth += (next == '(' || next == '[') - (next == ')' || next == ']');
        if (depth < 0 || (depth == 0 && strchr(";,{}", next)) || starts_directive(source, at))
            break;
    }
    return at;
}

Declaration declaration_at(Location location, const char *name)
{
    const Source *source = location.system ? NULL : source_get(location.file);
    if (!source)
        return (Declaration){0};
    unsigned column = name ? source_find_word(source, location.line, name) : 0;
    size_t line = source_offset(source, location.line);
    if (!column)
        return (Declaration){source, line, line, line, source_offset(source, location.line + 1)};
    size_t at = line + column - 1, end = at + strlen(name);
    size_t start = statement_start(source, at);
    /* using Name = Type<A, B>; */
    bool alias = g_str_has_prefix(source->code + start, "using");
    return (Declaration){source, MIN(start, at), at, end,
                         alias ? end + strcspn(source->code + end, ";") : declarator_end(source, end)};
}

const char *declaration_text(const Declaration *declaration, size_t from, size_t to)
{
    return declaration->source && from < to ? intern_span(declaration->source->code + from, to - from) : "";
}

Declaration record_head(Location location)
{
    const Source *source = location.system ? NULL : source_get(location.file);
    if (!source)
        return (Declaration){0};
    /* The line is that of the name or, with none, of the keyword or the brace. */
    size_t line = source_offset(source, location.line);
    const char *code = source->code, *brace = strchr(code + line + (location.column ? location.column - 1 : 0), '{');
    size_t end = brace ? (size_t)(brace - code) : 0, start = end;
    while (start > 0 && !strchr(";{}", code[start - 1]) && !ends_directive(source, start - 1))
        start--;
    g_autofree char *head = g_strndup(code + start, end - start);
    g_autoptr(GMatchInfo) match = NULL;
    int keyword = 0, after = 0;
    if (!brace || start > source_offset(source, location.line + 1) ||
        !g_regex_match(pattern("(?:template\\s*(<(?:[^<>]++|(?1))*>)[^<]*?)?\\b(struct|class|union)\\b"), head, 0,
                       &match))
        return (Declaration){0};
    g_match_info_fetch_pos(match, 2, &keyword, &after);
    return (Declaration){source, start + (size_t)keyword, start + (size_t)after, start + (size_t)after, end};
}

size_t record_end(const Declaration *head)
{
    size_t at = head->end;
    for (int depth = 0; head->source && at < head->source->length; at++) {
        depth += (head->source->code[at] == '{') - (head->source->code[at] == '}');
        if (depth == 0)
            return at + 1;
    }
    return at;
}

const char *record_tail(const Declaration *head)
{
    const char *tail = head->source ? head->source->code + record_end(head) : "";
    return intern_span(tail, strcspn(tail, ";"));
}
