#include "explain/declaration.h"

GArray *tokens_of(const char *text)
{
    GArray *tokens = g_array_new(false, false, sizeof(Token));
    Tokenizer tokenizer = tokenizer_new(text, strlen(text));
    for (Token token; tokenizer_next(&tokenizer, &token);)
        g_array_append_val(tokens, token);
    return tokens;
}

Code code_of(const GArray *tokens, Location at)
{
    return (Code){array_element(tokens, 0, false), array_element(tokens, sizeof(Token), true), NULL, at};
}

Code code_between(Code code, const Token *start, const Token *end)
{
    code.start = start;
    code.end = end;
    return code;
}

Code code_inside(Code code, const Token *opening)
{
    if (opening >= code.end || token_nesting(*opening) != 1)
        return (Code){0};
    const Token *closing = opening + 1;
    for (int depth = 1; closing < code.end; closing++) {
        depth += token_nesting(*closing);
        if (depth == 0)
            break;
    }
    return code_between(code, opening + 1, closing);
}

const Token *code_find(Code code, const char *text)
{
    for (const Token *token = code.start; token != code.end; token++)
        if (token_is(*token, text))
            return token;
    return NULL;
}

const char *code_text(Code code)
{
    g_autoptr(GString) text = g_string_new("");
    for (const Token *token = code.start; token != code.end; token++) {
        if (token > code.start && token[-1].start + token[-1].length != token->start)
            g_string_append_c(text, ' ');
        g_string_append_len(text, token->start, (gssize)token->length);
    }
    return intern(text->str);
}

Location code_place(Code code, const Token *token)
{
    if (!code.source)
        return code.location;
    size_t offset = code_offset(code, token);
    unsigned line = source_line_of(code.source, offset);
    unsigned column = (unsigned)(offset - source_offset(code.source, line)) + 1;
    return (Location){code.source->path, line, column, code.location.system};
}

/* The first token that starts at this byte of the file, or later. */
static const Token *first_from(Code code, const char *byte)
{
    while (code.start != code.end) {
        const Token *middle = code.start + (code.end - code.start) / 2;
        if (middle->start < byte)
            code.start = middle + 1;
        else
            code.end = middle;
    }
    return code.start;
}

bool code_shares(Code code, const Token *token)
{
    const Token *found = first_from(code, token->start);
    return found != code.end && found->start == token->start;
}

/* They stay for the run, as the source does. */
static const GArray *tokens_of_every_branch(const Source *source)
{
    static GMutex lock;
    static GHashTable *known;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(known, source)) {
        GArray *tokens = g_array_new(false, false, sizeof(Token));
        Tokenizer tokenizer = tokenizer_new(source->text, source->length);
        for (Token token; tokenizer_next_code(&tokenizer, &token);)
            g_array_append_val(tokens, token);
        g_hash_table_insert(known, (void *)source, tokens);
    }
    return g_hash_table_lookup(known, source);
}

static Code whole_file(const Preprocessed *text, Location location)
{
    const Source *source = source_get(location.file);
    if (!source)
        return (Code){0};
    Code file = code_of(text ? preprocessed_tokens(text, source) : tokens_of_every_branch(source), location);
    file.source = source;
    return file;
}

static Code line_of(Code file)
{
    if (!file.source)
        return file;
    const char *text = file.source->text;
    return code_between(file, first_from(file, text + source_offset(file.source, file.location.line)),
                        first_from(file, text + source_offset(file.source, file.location.line + 1)));
}

static bool ends_statement(Token token)
{
    return token_is(token, ";") || token_is(token, "{") || token_is(token, "}");
}

/* That of a parameter is after the comma before it. */
static const Token *declaration_start(Code file, const Token *name)
{
    const Token *start = name, *after_comma = NULL;
    int angles = 0;
    for (int depth = 0; start > file.start; start--) {
        Token before = start[-1];
        if (ends_statement(before) || (depth == 0 && token_is(before, ":")))
            break;
        depth -= token_nesting(before);
        if (depth < 0)
            return after_comma ? after_comma : start;
        angles += token_is(before, ">") - token_is(before, "<");
        if (!after_comma && depth == 0 && angles == 0 && token_is(before, ","))
            after_comma = start;
    }
    return start;
}

/* A function's ends with its body. An alias may have commas: using Name = Pair<A, B>; */
static const Token *declaration_end(Code file, const Token *name, bool is_alias)
{
    const Token *end = name + 1;
    for (int depth = 0; end < file.end; end++) {
        depth += token_nesting(*end);
        if (depth < 0 || (depth == 0 && (token_is(*end, ";") || (token_is(*end, ",") && !is_alias))))
            break;
        if (depth == 0 && token_is(*end, "}"))
            return end + 1;
    }
    return end;
}

/* Outside any brackets. */
static bool has_comma(Code code)
{
    int depth = 0;
    for (const Token *token = code.start; token != code.end; token++) {
        depth += token_nesting(*token) + token_is(*token, "<") - token_is(*token, ">");
        if (depth == 0 && token_is(*token, ","))
            return true;
    }
    return false;
}

DeclarationText declaration_at(const Preprocessed *text, Location location, const char *name)
{
    Code file = whole_file(text, location), line = line_of(file);
    const Token *found = name ? code_find(line, name) : NULL;
    if (!found)
        return (DeclarationText){.whole = line, .type = line};
    const Token *start = declaration_start(file, found);
    const Token *end = declaration_end(file, found, found > start && token_is(found[-1], "using"));
    return (DeclarationText){code_between(file, start, end),
                             code_between(file, start, found),
                             code_between(file, found + 1, end),
                             found,
                             has_comma(code_between(file, start, found)),
                             code_has_at(file, end, ",")};
}

RecordText block_around(const Preprocessed *text, const DeclarationText *declaration)
{
    Code file = whole_file(text, declaration->whole.location);
    const Token *inside = declaration->whole.start;
    for (int depth = 0; inside > file.start; inside--) {
        depth += token_is(inside[-1], "}") - token_is(inside[-1], "{");
        if (depth >= 0)
            continue;
        const Token *start = inside - 1;
        while (start > file.start && !ends_statement(start[-1]))
            start--;
        return (RecordText){.head = code_between(file, start, inside - 1), .body = code_inside(file, inside - 1)};
    }
    return (RecordText){0};
}

/* The last keyword of a record before a brace, in the same statement and outside a template's parameters. */
static const Token *keyword_before(Code file, const Token *brace)
{
    int angles = 0;
    for (const Token *token = brace; token > file.start && !ends_statement(token[-1]); token--) {
        angles += token_is(token[-1], ">") - token_is(token[-1], "<");
        if (angles <= 0 && text_matches(token_text(token[-1]), "\\A(struct|class|union|enum)\\z"))
            return token - 1;
    }
    return NULL;
}

/* Compilers give a record the line of its name, of its keyword or of its brace, and that line may hold other records.
 */
RecordText record_text(const Preprocessed *text, const Type *record)
{
    Code file = whole_file(text, record->location), line = line_of(file);
    const Token *from = line.start;
    if (record->name && code_find(line, type_bare_name(record)))
        from = code_find(line, type_bare_name(record));
    while (from != line.end && code_place(file, from).column < record->location.column && !record->name)
        from++;
    const Token *brace = code_find(code_between(file, from, file.end), "{");
    const Token *keyword = brace ? keyword_before(file, brace) : NULL;
    if (!keyword || keyword >= line.end)
        return (RecordText){.head = line};
    Code body = code_inside(file, brace);
    Code tail = code_between(file, MIN(body.end + 1, file.end), file.end);
    if (code_find(tail, ";"))
        tail.end = code_find(tail, ";");
    return (RecordText){code_between(file, keyword, brace), body, tail, keyword};
}
