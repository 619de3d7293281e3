/* The parser's tokens, and its table of names. */
#include "side/hlsl/parser.h"

/* `# 12 "/shaders/a.hlsl" 2` says that the next line is line 12 of that file. */
static void read_directive(const char *directive, Location *place, bool *row_major)
{
    const char *line = text_capture(directive, "\\A#\\s*(\\d+) \"");
    if (line) {
        g_autofree char *file = g_strcompress(text_capture(directive, "\"((?:[^\"\\\\]|\\\\.)*+)"));
        *place = (Location){.file = intern(file), .line = (unsigned)g_ascii_strtoull(line, NULL, 10) - 1};
    } else if (text_matches(directive, "\\A#\\s*pragma\\s+pack_matrix\\b")) {
        *row_major = strstr(directive, "row_major") != NULL;
    }
}

static void match_brackets(GArray *tokens)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (unsigned i = 0; i + 1 < tokens->len; i++) {
        HlslToken *token = &g_array_index(tokens, HlslToken, i);
        if (token->kind == TOKEN_PUNCTUATION && strchr("([{", *token->text)) {
            token->match = tokens->len - 1;
            g_ptr_array_add(open, token);
        } else if (token->kind == TOKEN_PUNCTUATION && strchr(")]}", *token->text) && open->len) {
            ((HlslToken *)g_ptr_array_steal_index(open, open->len - 1))->match = i;
        }
    }
}

GArray *hlsl_tokenize(const char *text, size_t length, bool row_major)
{
    GArray *tokens = g_array_new(false, false, sizeof(HlslToken));
    Tokenizer tokenizer = tokenizer_new(text, length);
    Location place = {.line = 1};
    const char *counted = text;
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        for (; counted < token.start; counted++)
            place.line += *counted == '\n';
        if (token.kind == TOKEN_DIRECTIVE) {
            const char *end = tokenizer_skip_directive(&tokenizer);
            read_directive(intern_span(token.start, (size_t)(end - token.start)), &place, &row_major);
        } else if (token.kind != TOKEN_COMMENT && *token.start) {
            HlslToken read = {.text = token_text(token), .kind = token.kind, .location = place, .row_major = row_major};
            g_array_append_val(tokens, read);
        }
    }
    HlslToken end = {.text = "", .kind = TOKEN_PUNCTUATION, .location = place};
    g_array_append_val(tokens, end);
    match_brackets(tokens);
    return tokens;
}

const HlslToken *hlsl_peek(const HlslParser *parser, unsigned ahead)
{
    return &g_array_index(parser->tokens, HlslToken, MIN(parser->at + ahead, parser->tokens->len - 1));
}

bool hlsl_sees(const HlslParser *parser, const char *text)
{
    return g_str_equal(hlsl_peek(parser, 0)->text, text);
}

void hlsl_skip(HlslParser *parser)
{
    parser->at = MIN(MAX(parser->at, hlsl_peek(parser, 0)->match) + 1, parser->tokens->len - 1);
}

bool hlsl_accept(HlslParser *parser, const char *text)
{
    if (!hlsl_sees(parser, text))
        return false;
    parser->at++;
    return true;
}

const char *hlsl_take_word(HlslParser *parser)
{
    const HlslToken *token = hlsl_peek(parser, 0);
    if (token->kind != TOKEN_WORD)
        return NULL;
    parser->at++;
    return token->text;
}

const char *hlsl_take_name(HlslParser *parser)
{
    if (hlsl_peek(parser, 1)->kind == TOKEN_WORD)
        hlsl_accept(parser, "::");
    const char *name = hlsl_take_word(parser);
    for (unsigned parts = 1;
         name && parts < HLSL_DEEPEST && hlsl_peek(parser, 1)->kind == TOKEN_WORD && hlsl_accept(parser, "::"); parts++)
        name = intern_format("%s::%s", name, hlsl_take_word(parser));
    return name;
}

void hlsl_define(HlslParser *parser, const char *name, HlslName meaning)
{
    g_hash_table_insert(parser->names, (void *)intern_format("%s%s", parser->scope, name),
                        g_memdup2(&meaning, sizeof meaning));
}

static const HlslName *look_in(const HlslParser *parser, const char *scope, const char *name)
{
    g_autofree char *qualified = g_strconcat(scope, name, NULL);
    return g_hash_table_lookup(parser->names, qualified);
}

const HlslName *hlsl_look_up(const HlslParser *parser, const char *name)
{
    const HlslName *found = NULL;
    for (const char *scope = parser->scope; scope && !found; scope = text_capture(scope, "\\A(.*::|)[^:]+::\\z"))
        found = look_in(parser, scope, name);
    FOR_EACH (const char, scope, parser->usings)
        if (!found)
            found = look_in(parser, scope, name);
    return found;
}
