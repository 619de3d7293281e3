/* A build's compile command, whichever compiler or wrapper it was written for, in GCC's terms. */
#pragma once

#include "project/trust.h"

typedef enum { DRIVER_GCC, DRIVER_HIPCC, DRIVER_NVCC, DRIVER_MICROSOFT } Driver;

/* Nothing in it is vetted yet. */
typedef struct {
    Driver driver;
    const char *program;   /* the compiler; NULL if the default one serves, as for a script around that */
    const char *host;      /* nvcc's -ccbin, or NULL */
    const char *replaced;  /* a compiler that kabicheck cannot call, and in whose place the default serves; or NULL */
    bool all_is_cuda;      /* a C++ source is compiled as CUDA */
    bool offloads;         /* it asks OpenMP to compile for a GPU too */
    GPtrArray *words;      /* its arguments */
    GPtrArray *nvcc_flags; /* what only nvcc takes, and is safe to give it */
} PlainCommand;

void plain_command_clear(PlainCommand *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PlainCommand, plain_command_clear)

/* `words` start with the program, and run in `folder`. An MPI wrapper is asked what it adds, if `trust` allows that. */
bool command_translate(PlainCommand *command, const GPtrArray *words, const char *folder, const Trust *trust,
                       GError **error);
/* Whether a program of this name is a compiler of C or C++, or a wrapper around one. */
bool command_names_compiler(const char *program);
