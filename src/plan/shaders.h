/* Plans the units that compare hosts with shaders. Each has a source that names shaders, or the named files; the other
 * sources of its program that may feed those; and the shaders. */
#pragma once

#include "plan/planner.h"

/* For --shader. With no files, or with --changed, the hosts are the project's sources that name the shaders. */
bool shaders_plan_named(Planner *planner, GError **error);
/* For the shaders that the project's sources under `folder` name or hold, and those of the configuration. `changed`
 * lists the edited files, or is NULL for all. True if it adds a unit, or would in another shard. The folder becomes the
 * current one, if that has shaders or their hosts. */
bool shaders_plan_project(Planner *planner, const char **folder, const GPtrArray *changed);
/* For --init: a FilePair for each shader that nothing names, with the source that has the likeliest struct. They are
 * in the order of the hosts. */
GArray *shaders_suggest(const Planner *planner);
