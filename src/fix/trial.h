/* Checks the changes that causes propose, on an edited copy of the project. */
#pragma once

#include "fix/rewrite.h"
#include "plan/plan.h"

/* Gives the rewritten files (Rewrite) of the proposals that hold: those whose cause's findings are gone, with no new
 * one, and after which all that compiled still does. The run gains a note for each cause that is left, with the reason.
 * Only files below `root` that are not generated are changed. `project` may be NULL. */
GPtrArray *fixes_verify(const Settings *settings, Project *project, const Plan *plan, Run *run, const char *root,
                        GError **error);
