/* A fault in a shared header mostly shows in any source that includes it. So before the hook plans all that an edit
 * reaches, it checks one device source against one host. What fails there fails the full run too, which has the same
 * views and more. If nothing does, the jobs are not lost, as the full plan needs them. */
#pragma once

#include "plan/planner.h"

/* A plan for one of the targets (Target). NULL if it would spare nothing, or might fail where the full run does not. */
Plan *plan_first_look(const Planner *planner, const GArray *targets);
