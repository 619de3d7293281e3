/* What edited files can affect, by the includes in the sources' text. The answer errs towards yes. */
#pragma once

#include "plan/planner.h"
#include "plan/target.h"

/* Keeps the targets that the edited files can affect. Their paths are absolute, and they may have been deleted. */
void changes_keep_affected(const Planner *planner, GArray *targets, const GPtrArray *edited);
/* Adds to the set the files that the source may read before the last of these headers ends, but not the source. */
void changes_add_prefix_files(const Compilation *source, GHashTable *headers, GHashTable *files);
/* The sources (Compilation) besides its own of which all counts for a device source. */
GPtrArray *changes_whole_sources(const Planner *planner, const Compilation *device);
