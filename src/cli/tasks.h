/* The tasks whose answer is not a report. Each appends it to `out`. */
#pragma once

#include "plan/plan.h"

/* rules.c: --explain */
bool explain_rule(GString *out, const char *rule, GError **error);
/* list_sides.c */
void list_sides(GString *out, const Settings *settings);
/* fix.c: --diff, which gives a patch, and --fix. What goes wrong becomes an error of the run. */
void mend(GString *out, const Settings *settings, Project *project, const Plan *plan, Run *run);
