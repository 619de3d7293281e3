/* The first stage of a check, for one side alone. The check itself then finds the scan in the cache. */
#pragma once

#include "check/check.h"

/* Adds the project's files that the side reads to the set. `*errors`, if given, is set to why the side cannot compile
 * its file, or to NULL. */
void side_survey(const Side *side, const Selection *selection, GHashTable *read, const char **errors);
