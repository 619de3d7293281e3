/* Compares the blocks of a file's shaders with its hosts' structs. */
#pragma once

#include "model/result.h"
#include "model/selection.h"

/* Adds a subject for each block and for each struct inside it, a crossing for each block, and the findings. `guessed`
 * lists the shaders that may not be the host's at all, and whose findings only warn. */
void compare_blocks(FileResult *file, const Selection *selection, const GPtrArray *guessed);
