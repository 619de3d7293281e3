/* An excerpt stands for a source where only the headers that it includes are of interest. It is the source's
 * directives up to the last of those headers, and the directives of its other headers in their place. So the headers
 * see the same macros and packing as in the build, while the source's own code and what it depends on stay out. */
#pragma once

#include "project/compilation.h"

/* What to take besides, for headers that use what their includer declares. */
typedef enum {
    EXCERPT_HEADERS,      /* the whole of each other header that declares a wanted name */
    EXCERPT_DECLARATIONS, /* only the lines that declare those names, from any file */
    EXCERPT_LIBRARIES,    /* those headers, and every installed one, not only those that may bear on the shared ones */
} ExcerptKind;

/* The headers of interest. */
typedef struct {
    GHashTable *files;
    const char *goal; /* the one among them after which the excerpt ends, or NULL for the last */
} Shared;

/* `wanted` holds names. */
const char *excerpt_write(const Compilation *source, Shared shared, ExcerptKind kind, const GPtrArray *wanted);
