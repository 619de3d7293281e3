/* Names that the vendors' headers declare. A name's first letters only say where to look. */
#pragma once

#include "side/c/reading.h"

/* Declarations, in the vendor's own words, of those of the names that are handles or error codes: cudaStream_t,
 * hipError_t; and dim3. They hold no other struct, so a plain host that is lent them still has only its own float2. ""
 * if there are none. The vendors that they are from are added to `*vendors`. */
const char *handles_declare(const Side *side, const GPtrArray *names, Vendor *vendors);

/* Whether a word of this text looks like a vendor's, and the reading first meets it in a system header. */
bool reading_knows_vendors_word(const Reading *reading, const char *text);
