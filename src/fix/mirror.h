/* An edited copy of a project, on which a fix is tried. /a/b.h is copied to SCRATCH/a/b.h. */
#pragma once

#include "fix/rewrite.h"
#include "plan/plan.h"

/* Checks again, with the rewrites and under the same policy, each of the run's files that reads a rewritten one. */
Run *mirror_check(const Settings *settings, const Plan *plan, const Run *run, const GPtrArray *rewrites,
                  GError **error);
