/* Tells the project's files from system headers, by their path alone. */
#pragma once

#include "model/layout.h"

typedef struct {
    GPtrArray *system; /* folders */
    GPtrArray *own;    /* files and folders that are the project's even inside those */
    GHashTable *seen;
} Origins;

Origins *origins_new(void);
void origins_free(Origins *origins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Origins, origins_free)

/* A place in a file as a compiler names it. A NULL path gives an unknown place, which counts as the system's. */
Location origins_locate(Origins *origins, const char *path, unsigned line, unsigned column);
