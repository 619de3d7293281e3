/* The system headers with which a text begins, as a source of their own. Including that first changes nothing, so it
 * can be precompiled. */
#pragma once

#include "side/side.h"

typedef struct {
    const char *whole;   /* "" if the text begins otherwise */
    const char *vendors; /* its start, up to the last header of a GPU vendor, which many sources have in common */
} Preamble;

/* `text` is a generated source. The project's headers that it includes are followed, up to their first declaration. */
Preamble preamble_of(const Side *side, const char *text);
