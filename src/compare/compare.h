/* Pairs what the sides of a file have laid out, and makes the findings. It knows nothing of compilers or of output. */
#pragma once

#include "model/result.h"
#include "model/selection.h"

/* Fills in the file's pairs, subjects and findings from the models of its sides. */
void compare_file(FileResult *file, const Selection *selection);
