/* What edited files can affect. */
#pragma once

#include "project/project.h"

/* `changed` holds absolute paths, of files that may have been deleted. The answer errs towards yes. */
bool changes_affect(const Project *project, const Compilation *device, const GPtrArray *changed);
/* Whether they affect the shared headers as the source includes them. What it includes after the last has no bearing.
 */
bool changes_affect_context(const Compilation *source, GHashTable *shared, const GPtrArray *changed);
