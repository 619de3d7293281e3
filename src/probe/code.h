/* The probe's kernels in a compiler's output: PTX, or LLVM IR as text. */
#pragma once

#include "base/base.h"

/* Sets each of the values that the measuring kernels store as a constant. */
void code_read_values(const char *code, uint64_t *values, unsigned slots);

/* The module without the user's functions and variables, which may take long to load, or need what only OptiX or a
 * device library supplies. */
char *code_keep_probe(const char *code);
