/* Makes what a compiler can be given of a program whose text and options have holes, choices and files in them. */
#pragma once

#include "model/call.h"
#include "project/project.h"

/* One way in which a program may be built. */
typedef struct {
    const char *text; /* NULL if it is a file by itself */
    GPtrArray *files; /* that it is read from, in order */
    GPtrArray *flags;
    GPtrArray *open_macros;   /* globs: the macros whose names or values are not constants. "*" may be any. */
    const char *architecture; /* or NULL */
} Version;

/* Owns the versions that have been made. */
GHashTable *versions_new(void);

/* Where a program's relative paths are looked for. */
typedef struct {
    const Project *project; /* or NULL */
    const char *host;       /* the source that names them */
    GHashTable *versions;
} Surroundings;

/* The file that a host reads by this name, or NULL. It is never one outside the project. */
const char *program_find_file(Surroundings around, const char *name);

/* Those that stand in a text, which may be NULL. */
GPtrArray *program_files(Surroundings around, const char *text);

/* The versions (Version) that have the kernel, and that differ in any of these words, which may be NULL. Where there
 * would be too many, the words are open macros instead. */
GPtrArray *program_versions(Surroundings around, const Program *program, const char *kernel, const GPtrArray *words);
/* The flags with which one of its files compiles by itself as it does in the program. */
GPtrArray *version_flags_for(const Version *version, const char *file);
/* The program's flags come first, so that the user's overrule them. `flags` and the program's `text` may be NULL. */
void side_add_program_flags(Side *side, const GPtrArray *flags, const char *text);
/* A macro of the NODE_MACROS that the version leaves open, "" for a hole in its text, or NULL. `given` are the flags of
 * the user and the build. */
const char *version_open_macro(const Version *version, const GPtrArray *given, const Node *macros);
/* Whether the running host may define a macro that no flag settles. */
bool version_may_define(const Version *version, const GPtrArray *given, const char *macro);
