/* The options that say which sides read a file, and what is compared. */
#pragma once

#include "cli/feature.h"

/* The unit for one file, as the command line alone describes it. */
Unit *sides_make_unit(const Plan *plan, const char *file, GError **error);
