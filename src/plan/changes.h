/* What an edit can reach, by the sources' text. The answers err towards yes. What is reached is checked just as in a
 * full run, and the cache of jobs makes that quicker.
 *
 * Each function takes NULL for a run that is not narrowed. */
#pragma once

#include "plan/planner.h"
#include "plan/target.h"

/* NULL without --changed, and after an edit that may bear on everything. It stays for the run. */
Changes *changes_new(const Planner *planner);

/* Keeps the targets (Target) that the edit can affect. */
void changes_keep_affected(Changes *changes, GArray *targets);
/* The edited files, which may have been deleted, and those that a build may have made from them; or NULL for all. */
const GPtrArray *changes_files(const Changes *changes);
/* Those files, and every source of the programs that they reach; or NULL for all. An edit may have taken away a kernel
 * or a wrapper, and no text shows any more which calls of its program that bears on. */
const GPtrArray *changes_programs(const Changes *changes);
/* Whether the file lies in such a program. */
bool changes_reach_program(const Changes *changes, const char *file);
