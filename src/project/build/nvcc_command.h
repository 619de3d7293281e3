/* nvcc's command line, in GCC's terms. */
#pragma once

#include "base/text.h"

typedef struct {
    GPtrArray *words;     /* for GCC, with clang's --offload-arch; not yet vetted */
    GPtrArray *own;       /* what only nvcc takes, and is safe to give it */
    const char *host;     /* the value of -ccbin, or NULL; not yet vetted */
    bool among_gcc_flags; /* the list is for any compiler, so a word that GCC knows keeps GCC's meaning */
    unsigned opened_files;
} NvccCommand;

/* Response files are taken from `base`. */
bool nvcc_translate(NvccCommand *command, const GPtrArray *words, const char *base, GError **error);
/* Puts those flags of NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS around the list that a clang needs to read as nvcc does.
 */
void nvcc_add_environment_flags(GPtrArray *flags);
