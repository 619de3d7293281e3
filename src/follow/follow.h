/* Follows kernels' handles and arguments through a project's host code. It walks each function as if running it, with
 * the set of values that each variable may have, and steps into the project's own functions. What one function leaves
 * in a member or a global for another is taken from the walk before, until that no longer changes. */
#pragma once

#include "model/call.h"
#include "model/fact.h"

/* It points into the flows. */
typedef struct {
    GPtrArray *calls;    /* Call */
    GPtrArray *facts;    /* Fact: of the other APIs */
    GPtrArray *handles;  /* Handle: all that are made, whether or not a call takes them */
    GPtrArray *programs; /* Program: those of the handles */
    GPtrArray *wrappers; /* NODE_FUNCTION: those whose callers say what is launched, or with what */
} Followed;

Followed follow_calls(const GPtrArray *sources);
void followed_clear(Followed *followed);
