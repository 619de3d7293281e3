/* The one tokenizer of C and C++, for sources and for a preprocessor's output. It evaluates nothing.
 *
 *     Tokenizer tokenizer = tokenizer_new(text, length);
 *     for (Token token; tokenizer_next(&tokenizer, &token);)
 *         if (token_is(token, "struct") && !token.in_directive) ... */
#pragma once

#include "base/text.h"

typedef enum {
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_LITERAL,     /* a string, raw or not, or a character, with its prefix; or the <name> of an #include */
    TOKEN_PUNCTUATION, /* one character, or "::" or "->" */
    TOKEN_COMMENT,
    TOKEN_DIRECTIVE, /* the '#' that starts one */
} TokenKind;

typedef struct {
    TokenKind kind;
    bool in_directive; /* it stands between a directive's '#' and the end of its last line */
    const char *start; /* in the text */
    size_t length;
} Token;

typedef struct {
    const char *at, *end;
    bool line_is_new, in_directive, wants_header;
} Tokenizer;

/* The text is followed by a zero byte, or is part of one that is. A byte order mark is passed over. */
Tokenizer tokenizer_new(const char *text, size_t length);
/* False at the end of the text. */
bool tokenizer_next(Tokenizer *tokenizer, Token *token);
/* The same, without comments and directives. */
bool tokenizer_next_code(Tokenizer *tokenizer, Token *token);
/* After a TOKEN_DIRECTIVE: moves to the end of that directive, and gives that place. */
const char *tokenizer_skip_directive(Tokenizer *tokenizer);

/* The bytes at which a comment, a literal or a directive may start, or two lines be joined. */
#define TOKEN_STOPS "/\"'#\\"
/* Passes over the tokens before the next of these bytes, much quicker than one by one. They must include TOKEN_STOPS.
 * Within a directive it does nothing. */
void tokenizer_skip_to(Tokenizer *tokenizer, const char *stops);

static inline bool byte_is_of_word(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

static inline bool token_is(Token token, const char *text)
{
    return *token.start == *text && strlen(text) == token.length && memcmp(token.start, text, token.length) == 0;
}

/* Interned. */
static inline const char *token_text(Token token)
{
    return intern_span(token.start, token.length);
}

/* 1 for an opening brace, parenthesis or square bracket, -1 for a closing one, else 0. */
static inline int token_nesting(Token token)
{
    if (token.kind != TOKEN_PUNCTUATION)
        return 0;
    char byte = *token.start;
    return (byte == '{' || byte == '(' || byte == '[') - (byte == '}' || byte == ')' || byte == ']');
}
