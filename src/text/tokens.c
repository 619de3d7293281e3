#include "text/tokens.h"

enum { LONGEST_DELIMITER = 16 };

Tokenizer tokenizer_new(const char *text, size_t length)
{
    size_t mark = length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return (Tokenizer){.at = text + mark, .end = text + length, .line_is_new = true};
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\f' || byte == '\v' || byte == '\0';
}

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* The length of a backslash and the line end that it joins, or 0. Compilers allow blanks between the two. */
static size_t splice_length(const char *at)
{
    if (*at != '\\')
        return 0;
    size_t length = 1 + strspn(at + 1, " \t");
    if (at[length] == '\r' && at[length + 1] == '\n')
        return length + 2;
    return ends_line(at[length]) ? length + 1 : 0;
}

/* It stops at the end of a directive's line, and then is false. */
static inline bool skip_blanks(Tokenizer *tokenizer)
{
    while (tokenizer->at < tokenizer->end) {
        char byte = *tokenizer->at;
        if (ends_line(byte)) {
            if (tokenizer->in_directive)
                return false;
            tokenizer->line_is_new = true;
            tokenizer->at++;
        } else if (is_blank(byte)) {
            tokenizer->at++;
        } else if (splice_length(tokenizer->at)) {
            tokenizer->at += splice_length(tokenizer->at);
        } else {
            break;
        }
    }
    return true;
}

static const char *comment_end(const char *at, const char *end)
{
    if (at[1] == '*') {
        const char *close = at + 2 < end ? memmem(at + 2, (size_t)(end - at - 2), "*/", 2) : NULL;
        return close ? close + 2 : end;
    }
    while (at < end && !ends_line(*at))
        at += MAX(splice_length(at), 1);
    return at;
}

/* NULL if the line ends first, as after the apostrophe of "#error don't". */
static const char *quoted_end(const char *at, const char *end, char closing)
{
    for (at++; at < end && !ends_line(*at);) {
        if (*at == closing)
            return at + 1;
        if (*at == '\\' && closing != '>')
            at += MAX(splice_length(at), 2);
        else
            at++;
    }
    return NULL;
}

/* R"x(...)x", from its quote. NULL if it is not well formed. */
static const char *raw_end(const char *quote, const char *end)
{
    size_t length = strcspn(quote + 1, "()\\ \t\r\n");
    if (length > LONGEST_DELIMITER || quote[1 + length] != '(' || quote + 1 + length >= end)
        return NULL;
    char closing[LONGEST_DELIMITER + 3];
    g_snprintf(closing, sizeof closing, ")%.*s\"", (int)length, quote + 1);
    const char *body = quote + 2 + length, *found = memmem(body, (size_t)(end - body), closing, length + 2);
    return found ? found + length + 2 : NULL;
}

/* The end of the literal whose prefix this word is, as in u8R"(...)"; or NULL. */
static const char *prefixed_end(Token word, const char *end)
{
    const char *quote = word.start + word.length;
    if (*quote != '"' && *quote != '\'')
        return NULL;
    bool raw = quote[-1] == 'R' && *quote == '"';
    word.length -= raw;
    if (word.length && !token_is(word, "L") && !token_is(word, "u") && !token_is(word, "U") && !token_is(word, "u8"))
        return NULL;
    return raw ? raw_end(quote, end) : quoted_end(quote, end, *quote);
}

/* 1'000 and 1.5e-3f are each one number. */
static const char *number_end(const char *at, const char *end)
{
    for (at++; at < end; at++) {
        bool sign = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
        if (!byte_is_of_word(*at) && *at != '.' && !sign && !(*at == '\'' && byte_is_of_word(at[1])))
            break;
    }
    return at;
}

/* Sets the kind, and gives the end. */
static const char *token_end(const Tokenizer *tokenizer, Token *token)
{
    const char *at = token->start, *end = tokenizer->end, *literal = NULL;
    if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1]))) {
        token->kind = TOKEN_NUMBER;
        return number_end(at, end);
    }
    if (byte_is_of_word(*at)) {
        while (at < end && byte_is_of_word(*at))
            at++;
        token->length = (size_t)(at - token->start);
        literal = prefixed_end(*token, end);
        token->kind = literal ? TOKEN_LITERAL : TOKEN_WORD;
        return literal ? literal : at;
    }
    if (*at == '/' && (at[1] == '/' || at[1] == '*')) {
        token->kind = TOKEN_COMMENT;
        return comment_end(at, end);
    }
    if (*at == '"' || *at == '\'')
        literal = quoted_end(at, end, *at);
    else if (*at == '<' && tokenizer->wants_header)
        literal = quoted_end(at, end, '>');
    if (literal) {
        token->kind = TOKEN_LITERAL;
        return literal;
    }
    token->kind = *at == '#' && tokenizer->line_is_new ? TOKEN_DIRECTIVE : TOKEN_PUNCTUATION;
    bool pair = (*at == ':' && at[1] == ':') || (*at == '-' && at[1] == '>');
    return at + 1 + pair;
}

bool tokenizer_next(Tokenizer *tokenizer, Token *token)
{
    if (!skip_blanks(tokenizer)) {
        tokenizer->in_directive = tokenizer->wants_header = false;
        skip_blanks(tokenizer);
    }
    if (tokenizer->at >= tokenizer->end)
        return false;
    *token = (Token){.start = tokenizer->at};
    const char *end = token_end(tokenizer, token);
    tokenizer->at = MIN(end, tokenizer->end);
    token->length = (size_t)(tokenizer->at - token->start);
    tokenizer->in_directive |= token->kind == TOKEN_DIRECTIVE;
    token->in_directive = tokenizer->in_directive;
    if (token->kind != TOKEN_COMMENT) {
        tokenizer->line_is_new = false;
        tokenizer->wants_header =
            token->in_directive && (token_is(*token, "include") || token_is(*token, "include_next"));
    }
    return true;
}

bool tokenizer_next_code(Tokenizer *tokenizer, Token *token)
{
    while (tokenizer_next(tokenizer, token))
        if (token->kind != TOKEN_COMMENT && !token->in_directive)
            return true;
    return false;
}

const char *tokenizer_skip_directive(Tokenizer *tokenizer)
{
    Token token;
    while (skip_blanks(tokenizer) && tokenizer_next(tokenizer, &token)) {
    }
    return MIN(tokenizer->at, tokenizer->end);
}

void tokenizer_skip_to(Tokenizer *tokenizer, const char *stops)
{
    if (tokenizer->in_directive)
        return;
    const char *start = tokenizer->at, *at = start + strcspn(start, stops);
    at = MIN(at, tokenizer->end);
    /* A quote may be part of what comes before it, as in R"(...)" and 1'000. */
    if (at < tokenizer->end && (*at == '"' || *at == '\''))
        while (at > start && (byte_is_of_word(at[-1]) || strchr(".+-", at[-1])))
            at--;
    const char *blanks = at;
    while (blanks > start && !ends_line(blanks[-1]) && is_blank(blanks[-1]))
        blanks--;
    if (blanks > start)
        tokenizer->line_is_new = ends_line(blanks[-1]);
    tokenizer->at = at;
}
