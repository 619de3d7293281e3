/* No option that writes a file (-o, --write-baseline, --probe-bundle) may overwrite what the run reads, or a source. */
#pragma once

#include "plan/plan.h"

/* Before anything is compiled. Also refuses a file that could not be written. `project` may be NULL. */
bool guard_outputs(const Settings *settings, const Project *project, const Plan *plan, GError **error);
/* Whether the report may be written with no plan, and perhaps no configuration, to tell what the run would read. */
bool guard_allows_early_report(const Settings *settings, const Project *project);
