/* Lists what a source file defines, with libclang. Errors in the file do not stop it. */
#pragma once

#include "model/inventory.h"
#include "model/origin.h"

typedef struct {
    const char *source;
    GPtrArray *arguments; /* for clang; the first is the compiler's path, by which it finds its own headers */
    Origins *origins;
    GPtrArray *wanted;            /* globs: system types to list as well */
    const Inventory *precompiled; /* that of the precompiled header which the arguments name, or NULL */
    const char *save;             /* where to write the parsed source as a precompiled header, or NULL */
    bool bodies;                  /* read function bodies, where launches and instances of kernels are */
    bool structs;                 /* list the structs that may fill a shader's block, and nothing else */
    bool flow;                    /* give the flow of the source, and nothing else */
} ScanOptions;

/* Bodies are read unasked if the project's text has a launch comment. */
Inventory *scan_file(const ScanOptions *options, GError **error);
