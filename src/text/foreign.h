/* Languages that kabicheck does not read, and how their text shows that it is one end of a crossing. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *name;
    const char *extensions; /* as path_has_extension() takes them */
    bool is_shader;         /* else it is a host's */
    const char *sign;       /* a pattern: what a shader has if a host fills it, or a host if it launches kernels */
    const char *entry;      /* a pattern whose group is a function that a host may ask for by its name alone; or NULL */
    const char *quoted;     /* a pattern that only such a shader has, to find one in a host's string; or NULL */
} ForeignLanguage;

/* By its extension. NULL if it is of none. */
const ForeignLanguage *foreign_language_of(const char *path);
/* The language of a shader in a string that a host fills, or NULL. */
const ForeignLanguage *foreign_language_in(const char *text);
