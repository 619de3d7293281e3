/* Rewritten files as a patch that `git apply` and `patch -p1` take. */
#pragma once

#include "fix/rewrite.h"

/* Paths are given from `root`, which holds every file. */
void report_patch(GString *out, const GPtrArray *rewrites, const char *root);
