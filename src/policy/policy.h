/* What fails a run: whose a finding is, the configured severities, ignore comments and the baseline. */
#pragma once

#include "plan/plan.h"
#include "policy/suppress.h"

/* It serves one run, from any thread. */
typedef struct Policy Policy;

Policy *policy_new(const Settings *settings);
void policy_free(Policy *policy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Policy, policy_free)

/* Applies all of the policy to one file. Each of its findings then has its final severity, or is suppressed: see
 * finding_is_suppressed(). Several files may be weighed at a time. */
void policy_weigh(Policy *policy, const Plan *plan, const Unit *unit, FileResult *file);
/* The part of that which is the user's word, for a file that is no unit's. */
void policy_accept(Policy *policy, const char *checked_file, FileResult *file);

/* Does what needs the whole run: weighs the findings of --against, writes the baseline or notes its unused entries,
 * notes the comments that have no effect, and counts and removes the suppressed findings. */
void policy_finish(Policy *policy, Run *run);
