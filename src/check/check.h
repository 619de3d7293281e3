/* Carries out a plan. Each unit goes through the same steps: models, compare, probe, policy, explain. */
#pragma once

#include "plan/plan.h"

/* Is given files that are finished, one at a time, and in the same order on every run. */
typedef struct {
    void (*take)(const FileResult *file, void *context); /* or NULL */
    void *context;
} FileListener;

/* The listener is not called for the last file, with which the whole run is known. */
Run *check_plan(const Settings *settings, const Plan *plan, FileListener listener);
/* Checks other units than the plan's under its policy, with no probe. The trial of a fix does so on an edited copy. */
Run *check_units(const Settings *settings, const Plan *plan, const GPtrArray *units);
