/* Tells which names an edit of a header may give another meaning. Code that has none of them means what it did.
 *
 *     struct Grid { int cells; };            // after an edit here,
 *     struct Scene { Grid grid; };           // the names are Grid and Scene,
 *     struct Timer { double start; };        // and not Timer
 *
 * No macro is expanded, so there is no answer wherever one might hide a declaration. */
#pragma once

#include "base/text.h"

/* `macros` gives for the name of each a list of what follows "#define" in its definitions. The result is sorted, and
 * empty if only comments or spaces have changed. It is NULL if the edit may bear on any code, as that of a #define, an
 * #include or a #pragma does. */
GPtrArray *edited_names(const char *before, const char *after, GHashTable *macros);
