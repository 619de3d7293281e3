/* A build for ten GPUs would cost ten compiles of each source, most of them of the same text. */
#pragma once

#include "project/compilation.h"

/* Keeps the first and the last architecture, and one of each group that the source's own conditions can tell apart. One
 * that the installed nvcc no longer takes gives way to its oldest. */
void architectures_narrow(const Tree *tree, Compilation *source);
