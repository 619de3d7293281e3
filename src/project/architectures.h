/* A build for ten GPUs would cost ten compiles of each source, most of them of the same text. */
#pragma once

#include "project/compilation.h"

/* Keeps the first and the last architecture, and one of each group that the source's own conditions can tell apart. One
 * that the installed nvcc no longer takes gives way to its oldest. */
void architectures_narrow(const Tree *tree, Compilation *source);
/* Some builds have a command for each architecture. If one of `earlier` differs from the source in nothing else, it
 * takes the source's architectures too, and the result is true. */
bool architectures_join_twin(const GPtrArray *earlier, const Compilation *source);
