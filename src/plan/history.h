/* Lets the work of --changed follow the edit. The cache keeps the state in which each device source last passed.
 *
 * - If only comments and device functions' bodies have changed since, the source is not compiled again.
 * - If only plain structs of its headers have, one source stands for all that gave those headers the same layouts, with
 *   the host sources that were its views.
 * - After any other edit it is checked as in a full run.
 *
 * The calls have one state for the whole project, in plan/call_state.h. */
#pragma once

#include "plan/planner.h"
#include "plan/target.h"

History *history_new(const Planner *planner);
/* Whether the edit has left every call as it was when they all passed. */
bool history_spares_calls(History *history, const GPtrArray *edited);
/* Takes note that this run follows all of the project's calls. */
void history_watch_all_calls(History *history);
/* Takes out the targets that need not be compiled again. */
void history_narrow(History *history, GArray *targets);
/* Takes note of the targets once they have their units. */
void history_watch(History *history, const GArray *targets);

/* Whether a type differs in a source that stood for others, and did not fail it. It might fail one of the others. */
bool history_doubts(const History *history, const Run *run);
/* Saves the state of each source that passed, and that of the calls if they all did. */
void history_keep(const History *history, const Run *run);
