/* Decides what of a project is checked. Each gives or takes an array of Target. */
#pragma once

#include "plan/units.h"

/* All that the configuration asks for, or else every device source under `folder`; or NULL. */
GArray *targets_of_project(const Planner *planner, const char *folder, GError **error);
/* The files (absolute), each in the context of its includers. */
GArray *targets_of_files(const Planner *planner, const GPtrArray *files);
/* Keeps those that the edited files (absolute) can affect. */
void targets_keep_affected(const Planner *planner, GArray *targets, const GPtrArray *changed);
