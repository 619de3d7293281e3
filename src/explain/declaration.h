/* Finds a declaration among the tokens that a side read, from its line and name. No more of the language is parsed than
 * its punctuation. */
#pragma once

#include "text/preprocessed.h"

/* The tokens from `start` up to `end`. All of it is zero where the text is not known. */
typedef struct {
    const Token *start, *end;
    const Source *source; /* NULL for the body of a macro */
    Location location;    /* the line at which its macros are looked up */
} Code;

/*     alignas(16) float  weights  [4] = {}  ;
 *     type               name     suffix
 * If a macro made the declaration, `type` is the whole line and `name` is NULL. */
typedef struct {
    Code whole, type, suffix;
    const Token *name;
    bool follows, continues; /* it is the `b`, or the `a`, of "int a, b;" */
} DeclarationText;

/*     struct ALIGN(16) Name : Base  { ... }  PACKED  ;
 *     head                          body     tail
 * If a macro made the record, `head` is the whole line and `keyword` is NULL. */
typedef struct {
    Code head, body, tail;
    const Token *keyword;
} RecordText;

/* If `text` is NULL, every branch of the file counts. `name` may be NULL. */
DeclarationText declaration_at(const Preprocessed *text, Location location, const char *name);
RecordText record_text(const Preprocessed *text, const Type *record);
/* The head and the body of the namespace, class, enum or function that holds it; nothing at file scope. */
RecordText block_around(const Preprocessed *text, const DeclarationText *declaration);

/* The tokens of any text, which must outlive them. */
GArray *tokens_of(const char *text);
Code code_of(const GArray *tokens, Location at);
/* A part of the same code. */
Code code_between(Code code, const Token *start, const Token *end);
/* What stands inside the brackets that open at this token; nothing, if none opens there. */
Code code_inside(Code code, const Token *opening);
/* The first token that is this word or sign, or NULL. */
const Token *code_find(Code code, const char *text);
/* As it is written, with one space for each gap. */
const char *code_text(Code code);
/* Where a token of the code stands. */
Location code_place(Code code, const Token *token);
/* The offset in the file of a token's first byte. */
static inline size_t code_offset(Code code, const Token *token)
{
    return (size_t)(token->start - code.source->text);
}

/* Whether the code holds this very token of a file, as another side read it. */
bool code_shares(Code code, const Token *token);

static inline bool code_is_empty(Code code)
{
    return code.start == code.end;
}

static inline bool code_has_at(Code code, const Token *token, const char *text)
{
    return token >= code.start && token < code.end && token_is(*token, text);
}
