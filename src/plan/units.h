/* Turns what is to be checked into units. */
#pragma once

#include "plan/context.h"
#include "plan/sides.h"

typedef struct {
    const char *file;          /* what the report names */
    const Compilation *device; /* what the devices read whole; NULL for a header that they reach through includers */

} Target;

/* The unit for a file by itself. */
void units_add_file(Planner *planner, const char *file, const char *device_file);
/* The units for a project's targets. This scans them, several at a time. */
void units_add(Planner *planner, const GArray *targets);
