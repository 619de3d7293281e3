/* OpenMP offload: one source, which clang compiles once for the host and once for each GPU. */
#pragma once

#include "side/side.h"
#include "text/source.h"

extern const Toolchain openmp_toolchain;

/* The line of the file's first target region, in whatever branch; or 0. The source may be NULL. */
unsigned openmp_first_region(const Source *source);
bool openmp_has_region(const char *text);
/* Whether the file has a target region or a `declare target`, in whatever branch. One that only moves data has no code
 * for a device. */
bool openmp_may_have_device_code(const Source *source);
/* The same, under no condition. */
bool openmp_has_device_code(const Source *source);
