/* What statements.c and loops.c share. */
#pragma once

#include "follow/walker.h"

typedef enum { TRUTH_FALSE, TRUTH_TRUE, TRUTH_OPEN } Truth;

typedef struct {
    Truth truth;
    Guard holds; /* if it is open */
} Condition;

Condition test_condition(Walker *walker, const Node *node);
Truth truth_of(const Walker *walker, const Node *node, const Value *value);
Guard unrelated_condition(Walker *walker, const Node *node);
State state_if(Walker *walker, State state, Guard condition);
/* Makes a variable unknown if it holds a number. */
void forget_number(Walker *walker, const Node *variable);
void note_exits(Walker *walker, const Node *node, unsigned exits_before);
void forget_breaks(Walker *walker, unsigned breaks_before);

void walk_loop(Walker *walker, const Node *node);
