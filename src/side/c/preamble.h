/* The system headers that a text includes, as sources of their own, which can be precompiled and read before the text.
 *
 * Such a source has the directives of the project's files up to an #include, and none of their code. So each system
 * header is set up by the same macros as in the text. It then takes those macros back, and goes through the directives
 * once more, as the text will. It does not compile if a branch is taken only one of the two times, since a later
 * header's macro would then change the text. */
#pragma once

#include "side/side.h"

typedef struct {
    const char *text;     /* it has all of the preamble before it, whose headers' guards make that cheap */
    bool is_heavy;        /* it ends with a library's header, or with one such as <string> */
    bool passes_code;     /* the text has a declaration before one of these headers */
    GHashTable *declared; /* the hashes of the names of those */
} Preamble;

/* Up to four (Preamble), each longer than the last: to the first library's header, which most sources have in common,
 * to the last one, to the commonest of the standard's, and to the last header of all. `text` is a generated source. */
GArray *preambles_of(const Side *side, const char *text);
/* Whether one of its macros would replace a name that the text declares before it. `words` are its inventory's. */
bool preamble_hides_name(const Preamble *preamble, const char *words);
