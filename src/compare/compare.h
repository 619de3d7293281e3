/* Pairs what the sides of a file have laid out, and makes the findings. It knows nothing of compilers or of output. */
#pragma once

#include "model/result.h"

/* --launch KERNEL=STRUCT */
typedef struct {
    const char *kernel;
    const char *buffer;
} LaunchPair;

/* What the user asked to have compared. Any list may be NULL. */
typedef struct {
    GPtrArray *types; /* globs; none means all */
    GPtrArray *ignored_types;
    GArray *launches; /* LaunchPair */
} Selection;

/* Fills in the file's pairs, subjects and findings from the models of its sides. */
void compare_file(FileResult *file, const Selection *selection);
