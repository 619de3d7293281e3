/* A project often builds its code twice, for the CPU alone and for a GPU:
 *
 *     add_library(solve_cpu mesh.cpp io.cpp step.cpp)
 *     add_library(solve_gpu mesh.cpp io.cpp step.cu)
 *
 * No program holds both, since each defines what the other does. */
#pragma once

#include "project/compilation.h"

/* Fills in the `other_builds` of each device source (Compilation). */
void other_builds_find(const GPtrArray *devices, const GPtrArray *hosts);
