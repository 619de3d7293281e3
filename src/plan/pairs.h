/* The plain hosts that a device source is compared with because the user has paired two types. */
#pragma once

#include "plan/planner.h"

/* The host sources (Compilation) that hold the other halves of the pairs that the device source has a half of. */
GPtrArray *pairs_hosts_of(const Planner *planner, const Compilation *device);
/* Adds their views to the unit. */
void pairs_add_hosts(const Planner *planner, Unit *unit, const Compilation *device);
