/* Which of a project's sources OpenMP compiles for a GPU too. */
#pragma once

#include "project/compilation.h"

/* Takes each compiler's own flags for offloading out of a command, and leaves "-fopenmp" and "--offload-arch=" for
 * them. False if it has none. */
bool openmp_translate(GPtrArray *words);
/* Moves the hosts that have code for a device to the devices, and gives those. */
GPtrArray *openmp_take_sources(GPtrArray *hosts, GPtrArray *devices);
