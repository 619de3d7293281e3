/* Gives a unit the views of one of the project's sources. */
#pragma once

#include "plan/planner.h"

/* One view for each side that reads the source. `texts` has one for each, or the first for all if it is shorter, and is
 * NULL for the whole source. Only the types of `headers`, and of what they include, are compared; NULL means all. */
void views_add(const Planner *planner, Unit *unit, const Compilation *source, const GPtrArray *texts,
               GHashTable *headers);
