/* Carries out a plan. Each unit goes through the same steps: models, compare, probe, policy, explain. */
#pragma once

#include "plan/plan.h"

Run *check_plan(const Settings *settings, const Plan *plan);
/* Checks other units than the plan's under its policy, with no probe. The trial of a fix does so on an edited copy. */
Run *check_units(const Settings *settings, const Plan *plan, const GPtrArray *units);
