/* What a source has set up by the time that it includes each header. Two sources that agree in this give the header
 * the same layouts, so one compile serves both. */
#pragma once

#include "project/compilation.h"

typedef struct {
    const char *file;
    unsigned parent; /* the index of its includer; the source is first, and its own parent */
    void *key;   /* stands for the file, the compiler, the flags, the packing, and the outside macros that it uses */
    void *typed; /* the same, and where the outside types that it may use are declared */
} Encounter;

/* Encounter, in the order of inclusion. It stays for the run. For one thread at a time. */
const GArray *encounters_of(const Compilation *source);
