/* What a cached result rests on: the files that were read, and the absence of any that would be read instead. */
#pragma once

#include "text/edit.h"

/* Which edits of the project's files a result outlasts. See jobs/edited.h. */
typedef struct {
    Harmless edits;
    bool names_places; /* which are then moved; such a result is made of lines of base/wire.h */
} Outlasting;

/* Paths are absolute, and spelt as the compiler opened them: a link on the way may come to lead elsewhere. */
typedef struct {
    const GPtrArray *own;     /* files that are known by their content */
    const GPtrArray *system;  /* files that are known by their stamp */
    const GPtrArray *folders; /* where includes are looked for */
    int64_t started;          /* g_get_real_time() before anything was read */
    const GPtrArray *flags;   /* the compiler's, whose macros may name a header; or NULL */
    Outlasting outlasts;
} Inputs;

/* NULL if something changed while it was being read. */
GBytes *dependencies_collect(const Inputs *inputs);
/* The result as it would be made now, or NULL if it has to be made again. A run looks at each file once, however many
 * results rest on it. */
GBytes *dependencies_renew(GBytes *dependencies, GBytes *result);
