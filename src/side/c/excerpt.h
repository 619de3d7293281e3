/* An excerpt stands for a source that does not compile here, most often since a dependency of its own is missing. It
 * repeats what the source's preprocessor did: each definition and pragma that took effect, and each #include of a
 * header of interest or of the system. Of the source's other code it has only the declarations that those need. */
#pragma once

#include "text/emitted.h"

/* `headers` is the set of interest. The output must have been made with -dD and -dI. */
GString *excerpt_write(const Emitted *emitted, GHashTable *headers);
