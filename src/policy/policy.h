/* What fails a run: whose a finding is, the configured severities, ignore comments and the baseline. */
#pragma once

#include "plan/plan.h"

/* Gives one file's findings their severities. Several files may be weighed at a time. */
void policy_weigh(const Settings *settings, const Plan *plan, const Unit *unit, FileResult *file);
/* Takes out of the run what is turned off or accepted, and writes the baseline if that is asked for. */
void policy_finish(const Settings *settings, Run *run);
