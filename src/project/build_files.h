/* What the text of a project's build files says, when no build tool has been asked. It is only ever a guess. */
#pragma once

#include "project/compilation.h"

/* A macro that a build file may define. */
typedef struct {
    const char *name;
    const char *file;
    const char *option; /* what the build is given to define it, as "GPU=1" or "-DUSE_CUDA=ON"; or NULL */
} BuildMacro;

/* Adds a BuildMacro for each that the text of the build file mentions. */
void build_file_macros(const char *file, const char *text, GArray *macros);
/* The first flag in the text that changes layouts with no macro, such as -fshort-enums; or NULL. */
const char *build_file_layout_flag(const char *text);
/* Whether a build file may bear on the source: it lies above it, or is of a kind that others include. */
bool build_file_reaches(const char *file, const char *source);
/* "--build 'make GPU=1'" for the topmost of the build files, with the options that ask for a GPU; or NULL. Only
 * those above the source count, unless it is NULL. */
const char *build_files_suggestion(const GPtrArray *files, const GArray *macros, const char *source);
