/* Where measured values leave the declared layout, and why. */
#pragma once

#include "probe/specimen.h"

/* A number that the probe measures and compares. */
typedef struct {
    unsigned slot;
    const char *what; /* "offset", "bit" or "size" */
    const Part *part; /* NULL for the size of the specimen */
    uint64_t declared;
} Number;

/* Offsets first, since the first member that moves says most. An empty member may lie anywhere. */
GArray *specimen_numbers(const Specimen *specimen);

typedef struct {
    Number number;
    uint64_t measured;
    const char *path;          /* from the specimen to the member, or NULL for the specimen itself */
    Location location;         /* of the specimen's own member on that path; may be unknown */
    const Specimen *innermost; /* the type through which it fails */
} Fault;

/* The first fault of each specimen that has one, or holds one that has: Specimen -> Fault. */
GHashTable *faults_find(const Collection *collection, const uint64_t *values);

/* What to change so that the compiler's code and its claim agree. */
const char *fault_help(const Fault *fault);

/* The measured layout, as a struct in the model. NULL if nothing of the specimen was measured. */
const Type *specimen_as_measured(const Specimen *specimen, const uint64_t *values, Model *model);
