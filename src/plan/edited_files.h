/* Which files count as edited in a run with --changed. */
#pragma once

#include "plan/planner.h"

/* Those that the user names, and those that a build may have made from them. NULL without --changed, and after an edit
 * that may bear on everything. */
GPtrArray *edited_files(const Planner *planner);
