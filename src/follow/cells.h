/* How a state keeps its places. Only memory.c, recall.c and merge.c look inside. */
#pragma once

#include "follow/walker.h"

enum { BRANCHES = 4 };
/* How many alternatives are kept apart: of numbers and unknowns, and of anything else that leads to no kernel. */
enum { MOST_NUMBERS = 16, MOST_OTHERS = 64 };

/* A tree in which the digits of a place's number lead to its cell. A store copies only the way there. */
struct Cell {
    Place *place; /* NULL if it is empty */
    const Value *value;
    const Cell *branches[BRANCHES];
};

const Value *cells_stored(const Cell *cells, const Place *place);
/* `copies` is how many assignments of whole objects the search has gone through. */
const Value *cells_find(Walker *walker, const Cell *cells, Place *place, unsigned copies);
const Value *cells_find_in_original(Walker *walker, const Cell *cells, Place *place, unsigned copies);
bool place_is_local_variable(const Walker *walker, const Place *place);
bool place_is_local(const Walker *walker, const Place *place);

/* recall.c */
/* What any function stored in the last round in a place that may be this one, or NULL. */
const Value *recall(Walker *walker, Place *place);
/* `leads_on` says that some alternative of the value is worth keeping. */
void remember(Walker *walker, Place *place, const Value *value, bool leads_on);
/* For a store in a branch that only a revisit takes: marks the kernels that are kept in that place instead. */
void note_unused_kernels(Walker *walker, const Place *place, const Value *value);
bool is_worth_keeping(const Walker *walker, const Value *one);
const Value *unless_too_many(Walker *walker, const Value *found, Place *place);
/* One kernel has a handle for each way in which its program is built. */
bool value_is_one_thing(const Value *value);
bool value_leads_to_kernels(const Value *value);
