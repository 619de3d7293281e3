/* The first stage of a check, for one view alone. The check itself then finds the scan in the cache. */
#pragma once

#include "model/selection.h"
#include "side/view.h"

/* Adds the project's files that the side reads to the set. `*errors`, if given, is set to why the side cannot compile
 * its file, or to NULL. */
void view_scan(const View *view, const Selection *selection, GHashTable *read, const char **errors);
