/* A source's prefix is its own text up to the last #include that may lead to a header of interest. A compiler that
 * reads it sees those headers just as it does in the build, and is spared the rest. */
#pragma once

#include "project/compilation.h"

/* The includes of the source that the prefix holds are the first so many. */
unsigned prefix_length(const Compilation *source, GHashTable *headers);
/* NULL if the text cannot be read from another folder, so that only the whole source will do. */
const char *prefix_write(const Compilation *source, GHashTable *headers);
/* Stands for all the text that is read before the header. Two sources that agree in this and in their flags see it
 * alike, whatever the text means. */
uint64_t prefix_lead_in(const Compilation *source, const char *header);
