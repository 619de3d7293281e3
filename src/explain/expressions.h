/* Attributes, wherever a macro may have hidden them. */
#pragma once

#include "explain/cause_context.h"

/* Patterns for one word. */
#define WORD_ALIGNED "\\A_*([Aa]lignas|align(ed)?)_*\\z"
#define WORD_PACKED "\\A_*packed_*\\z"
#define WORD_NO_UNIQUE_ADDRESS "\\A_*no_unique_address_*\\z"

/* Whether the code, or a macro in it as the side defines that, has such a word. */
bool code_says(const CauseContext *context, Role role, Code code, const char *word);

/* What is to blame in an attribute, on the host. */
typedef struct {
    Code argument; /* "2 * WIDTH" of alignas(2 * WIDTH), if that has two values */
    Code macro;    /* "ALIGN(16)", if that has two meanings */
} Culprit;

/* Why the sides do not have the same attribute of this kind in a piece of code. `culprit` may be NULL. */
Cause *cause_in_attribute(const CauseContext *context, const Code codes[2], const char *word, const Use *use,
                          const char *effect, Culprit *culprit);
/* The branch for which only the side of this role has a token of its code. */
Cause *cause_of_token(const CauseContext *context, const Code codes[2], Role role, const Token *token,
                      const char *effect);
/* The same as cause_in_expression(), for the type in a declaration. With `outwards`, it goes on to the declarations
 * that led to this one, since a template's argument stands there. */
Cause *cause_in_uses(const CauseContext *context, const Use *use, bool outwards, const char *effect);
