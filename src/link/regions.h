/* OpenMP's target regions. Each is a kernel whose parameters are the variables that it captures. */
#pragma once

#include "plan/unit.h"

/* Lists what the sides' models do not show: the regions of a build with GCC, and those that no side compiled. */
void regions_account(FileResult *file, const Unit *unit);
/* Whether the file's devices are OpenMP's. */
bool regions_are_used(const FileResult *file);
/* Whether all that such a device reads has its type in a capture or a variable. A `void *` may lead to any type. */
bool regions_show_all_types(const FileResult *file);
