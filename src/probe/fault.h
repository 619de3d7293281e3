/* Where measured values leave the declared layout, and why. */
#pragma once

#include "probe/probed_type.h"

/* A number that the probe measures and compares. */
typedef struct {
    unsigned slot;
    const char *what;       /* "offset", "bit" or "size" */
    const ProbedPart *part; /* NULL for the size of the whole type */
    uint64_t declared;
} Number;

/* Offsets first, since the first member that moves says most. An empty member may lie anywhere. */
GArray *probed_type_numbers(const ProbedType *probed);

typedef struct {
    Number number;
    uint64_t measured;
    const char *path;            /* of the member, as "hit.uv"; NULL for the whole type */
    Location location;           /* of the first member on that path; may be unknown */
    const ProbedType *innermost; /* the type through which it fails */
} CodeFault;

/* The first fault of each type, be it its own or that of a type which it holds: ProbedType -> CodeFault. */
GHashTable *faults_find(const Collection *collection, const uint64_t *values);

/* What to change so that the compiler's code and its claim agree. */
const char *fault_help(const CodeFault *fault);

/* The measured layout, as a struct in the model. NULL if nothing of the type was measured. */
const Type *probed_type_as_measured(const ProbedType *probed, const uint64_t *values, Model *model);
