/* The state of the text in which all of a project's calls last passed: that of each file which a caller or a device
 * source reaches. While only comments and device functions' bodies have changed since, no call is followed again. */
#pragma once

#include "plan/planner.h"

typedef enum {
    CALLS_UNKNOWN,      /* they have no such state, or a file that is not among the edited has changed */
    CALLS_UNTOUCHED,    /* no edited file is one of theirs */
    CALLS_AS_THEY_WERE, /* some are, but mean what they did */
    CALLS_EDITED,       /* a run that follows the edit has all the calls that may have changed */
} CallState;

CallState call_state_recall(const Planner *planner, const GPtrArray *edited);
/* `callers` holds the files of the sources whose calls were followed. After an edit, the earlier ones count too. */
void call_state_save(const Planner *planner, const GPtrArray *callers, bool after_edit);
