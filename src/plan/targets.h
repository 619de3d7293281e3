/* Decides what of a project is checked. Each gives or takes an array of Target. */
#pragma once

#include "plan/units.h"

/* All that the configuration asks for, or else every device source under `folder`; or NULL. */
GArray *targets_of_project(const Planner *planner, const char *folder, GError **error);
/* Adds those for a file (absolute) that the user names. */
void targets_add_named(const Planner *planner, GArray *targets, const char *file);
