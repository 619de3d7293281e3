/* Between a side's probed types and the runner: what a program of a bundle asks, and what its answer means. */
#pragma once

#include "probe/verdict.h"

/* Adds the slots, kernels and types. */
void program_describe(json_t *program, const Collection *collection, const GPtrArray *kernels);

/* Reads the runner's answer into the values, and a list of ProbeChange. It marks what did not go by value.
 * NULL if the answer does not fit the program. */
GArray *program_read_answer(const json_t *answer, Collection *collection, uint64_t *values);
