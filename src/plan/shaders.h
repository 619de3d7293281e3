/* Plans the units that compare hosts with shaders. Each has one host's source, or the named files, and all of the
 * shaders for it. */
#pragma once

#include "plan/planner.h"

/* For --shader. With no files, or with --changed, the hosts are the project's sources that name the shaders. */
bool shaders_plan_named(Planner *planner, GError **error);
/* For the shaders that the project's sources under `folder` name in strings. `changed` lists the edited files, or is
 * NULL for all. True if it adds a unit, or would in another shard. */
bool shaders_plan_project(Planner *planner, const char *folder, const GPtrArray *changed);
