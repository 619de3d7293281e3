/* How a state keeps its places. Only memory.c and merge.c look inside. */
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
bool value_leads_to_kernels(const Value *value);
