/* The one place that knows where a compiler looks for the file of an #include. */
#pragma once

#include "text/source.h"

typedef struct {
    const char *name; /* as written; NULL if a macro gives it */
    bool quoted;
} IncludeName;

/* From what follows "#include", such as "<a/b.h>". */
IncludeName include_name(const char *operand);
/* The folder in which the name is found: `beside`, which is the includer's, for a quoted name; or else the first of
 * `folders` that holds it. Either may be NULL. "/" for an absolute name, and NULL if there is no such file. */
const char *include_folder(IncludeName include, const char *beside, const GPtrArray *folders);
/* The same, but the file itself, with links followed. */
const char *include_file(IncludeName include, const char *beside, const GPtrArray *folders);
