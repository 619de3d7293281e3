/* Compares the blocks, vertex inputs and constants of a file's shaders with what its hosts give them. */
#pragma once

#include "model/block_plan.h"
#include "model/selection.h"

/* Adds a subject for each block and for each struct inside it, the crossings, and the findings. `all` are the hosts'
 * Uploads. */
void compare_blocks(FileResult *file, const Selection *selection, const ShaderPlan *plan, const GArray *all);
