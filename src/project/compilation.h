/* A source file, and how the project compiles it. */
#pragma once

#include "project/includes.h"
#include "project/trust.h"
#include "side/side.h"

#define LANGUAGE_BIT(language) (1U << (language))

typedef struct {
    const char *file;
    unsigned languages;                 /* LANGUAGE_BIT: one, or HIP and CUDA for a kernel that is written for both */
    bool listed;                        /* in the compile database; if not, all else is inferred from its text */
    bool vendors_own;                   /* the database gives it to nvcc */
    bool offloads;                      /* its flags ask OpenMP to compile for a GPU too */
    const char *target;                 /* what the build makes it a part of, or NULL */
    const char *program, *host_program; /* or NULL for the default */
    GPtrArray *flags;                   /* allowed ones, in GCC's terms */
    GPtrArray *nvcc_flags;              /* those that only nvcc takes */
    GPtrArray *architectures;
    const char *assumption; /* a message, if the architectures are a guess; else NULL */
    GPtrArray *warnings;    /* messages: what was not done as the database says */

    /* Set by the project: */
    GPtrArray *given; /* the flags from the user and the configuration */
    Search *search;
} Compilation;

Compilation *compilation_new(const char *file);
void compilation_free(Compilation *compilation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compilation, compilation_free)

/* Fills it in from a command that runs in `folder`. It has no language if it is not C, C++ or GPU code. */
bool compilation_read(Compilation *compilation, const GPtrArray *command, const char *folder, const Trust *trust,
                      GError **error);

static inline bool compilation_is_for_device(const Compilation *compilation)
{
    return compilation->languages & ~(LANGUAGE_BIT(LANGUAGE_C) | LANGUAGE_BIT(LANGUAGE_CXX));
}

static inline const Reach *compilation_reach(const Compilation *compilation)
{
    return search_reach(compilation->search, compilation->file);
}
