/* A dry run still runs a Makefile's $(shell ...), and CMake may write into the sources. So the build tool works in a
 * temporary copy of the project, and what it generates there is kept elsewhere. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *top;    /* the folder that was copied */
    const char *prefix; /* the copy of PATH is at PREFIX/PATH. Outside `top`, links lead to the originals. */
    const char *build;  /* an empty folder for the tool */
    const char *kept;   /* what the tool leaves in `build` will be in KEPT/build, and in the copy, in KEPT/generated */
} WorkCopy;

bool work_copy_make(WorkCopy *copy, const char *top, const char *kept, GError **error);
/* The text with the copy's paths turned into those that last. */
char *work_copy_restore_paths(const WorkCopy *copy, const char *text);
/* Saves the generated headers, sources and response files in a folder that is to become `kept`. Adds the project's
 * folders that gained one to the list. */
bool work_copy_save(const WorkCopy *copy, const char *folder, GPtrArray *gained, GError **error);
