/* --plan */
#pragma once

#include "plan/plan.h"

void report_plan(GString *out, const Plan *plan, unsigned jobs);
