/* Pairs what the sides of a file have laid out, and makes the findings. It knows nothing of compilers or of output. */
#pragma once

#include "model/result.h"
#include "model/selection.h"

/* Fills in the file's pairs, subjects and findings from the models of its sides. */
void compare_file(FileResult *file, const Selection *selection);
/* After compare_file(): reports a file in which nothing was compared. Where it `may_be_empty`, that takes types on both
 * sides which found no partner. */
void compare_report_empty(FileResult *file, const Selection *selection, bool may_be_empty);
