/* Which sides read a source, and what each takes from the build. */
#pragma once

#include "plan/planner.h"

/* The names of the sides for a file that is checked by itself. */
GPtrArray *sides_for_file(const Planner *planner, const char *file, const char *device_file);
/* The same for a source of the project when `file` is checked: the passes of its GPU compilers, or its plain hosts.
 * None if the named sides are all for other sources. */
GPtrArray *sides_for_source(const Planner *planner, const Compilation *source, const char *file);
/* The side of that name: as the build has it, then the configuration, then the command line. */
Side *side_for_source(const Planner *planner, const char *name, const Compilation *source, const char *file);
/* Lets the side find the includes of the source that no flag leads to. */
void side_add_found_folders(Side *side, const Compilation *source);
/* Stands for the side's compiler and flags: all, or only those whose effect no preprocessor shows. */
uint64_t side_hash(const Side *side, bool all_flags);
/* Whether a device source has them before any call is followed. A host that builds one at run time gives it macros. */
bool sides_have_all_flags(const Planner *planner, const Compilation *device);
