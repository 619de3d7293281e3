/* A source file, and how the project compiles it. */
#pragma once

#include "project/includes.h"
#include "project/trust.h"
#include "side/side.h"

#define LANGUAGE_BIT(language) (1U << (language))
#define GPU_LANGUAGES (LANGUAGE_BIT(LANGUAGE_HIP) | LANGUAGE_BIT(LANGUAGE_CUDA))

/* A macro of which it is not known whether the build defines it, or how. No verdict may rest on one. */
typedef struct {
    const char *macro;
    const char *reason; /* completes "the layout depends on a macro ..." */
    const char *help;
    bool only_its_value; /* that it is defined is certain */
} Guess;

typedef struct {
    const char *file;
    unsigned languages;                 /* LANGUAGE_BIT: one, or HIP and CUDA for a kernel that is written for both */
    bool listed;                        /* in the compile database; if not, all else is inferred from its text */
    bool is_omitted;                    /* the build compiles it, and its database does not say how */
    bool vendors_own;                   /* the database gives it to nvcc */
    bool offloads;                      /* its flags ask OpenMP to compile for a GPU too */
    const char *target;                 /* what the build makes it a part of, or NULL */
    const char *configuration;          /* such as "Debug", where a build has several; or NULL */
    bool has_one_program;               /* the target is a program, and the only one that holds it */
    bool for_windows;                   /* the database gives it to Microsoft's compiler */
    const char *program, *host_program; /* or NULL for the default */
    GPtrArray *flags;                   /* allowed ones, in GCC's terms */
    GPtrArray *nvcc_flags;              /* those that only nvcc takes */
    GPtrArray *architectures;
    const char *assumption; /* a message, if the architectures are a guess; else NULL */
    GPtrArray *warnings;    /* messages: what was not done as the database says, and may bear on layout */
    GPtrArray *notes;       /* messages: the same, where `guesses` has all that may follow from it */
    GArray *guesses;        /* Guess */

    /* Set by the project: */
    bool is_built_at_run_time; /* a header with kernels, which only NVRTC or hipRTC compiles */
    bool has_main;             /* its own text defines main() or WinMain() */
    GPtrArray *given;          /* the flags from the user and the configuration */
    Search *search;
    GPtrArray *other_builds; /* of a device source: the targets that build its program's host code in another way */
} Compilation;

Compilation *compilation_new(const char *file);
void compilation_free(Compilation *compilation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compilation, compilation_free)

/* What the entries of one database share. */
typedef struct {
    const Trust *trust;
    GHashTable *vetted; /* the sources of a target share their flags and their compiler, which are vetted once */
} CommandReader;

CommandReader command_reader_new(const Trust *trust);
void command_reader_clear(CommandReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommandReader, command_reader_clear)

/* Fills it in from a command that runs in `folder`. It has no language if it is not C, C++ or GPU code. */
bool compilation_read(Compilation *compilation, const GPtrArray *command, const char *folder, CommandReader *reader,
                      GError **error);
/* `macros` are parted by spaces. Each gets a copy of the guess. */
void compilation_add_guesses(Compilation *compilation, const char *macros, Guess guess);

/* Whether one program can hold both. Debug's host is never linked with Release's kernels. */
static inline bool compilations_can_link(const Compilation *a, const Compilation *b)
{
    if (a->has_one_program && b->has_one_program && a->target != b->target)
        return false;
    if (strings_contain(a->other_builds, b->target) || strings_contain(b->other_builds, a->target))
        return false;
    return !a->configuration || !b->configuration || a->configuration == b->configuration;
}

static inline bool compilation_is_for_device(const Compilation *compilation)
{
    return compilation->languages & ~(LANGUAGE_BIT(LANGUAGE_C) | LANGUAGE_BIT(LANGUAGE_CXX));
}

static inline const Reach *compilation_reach(const Compilation *compilation)
{
    return search_reach(compilation->search, compilation->file);
}
