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
