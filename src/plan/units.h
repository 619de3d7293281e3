/* Turns what is to be checked into units. */
#pragma once

#include "plan/planner.h"
#include "plan/target.h"

/* The unit for a file by itself. In a project, it gets the folders in which its includes are found. */
void units_add_file(Planner *planner, const char *file, const char *device_file);
/* The units for a project's targets (Target). */
void units_add(Planner *planner, GArray *targets);
