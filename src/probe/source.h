/* The probe's source. Its kernels measure by address arithmetic alone: sizeof and offsetof are the front end's claim,
 * which is what is in doubt. It is CUDA, HIP and OpenCL C at once. */
#pragma once

#include "probe/probed_type.h"

typedef struct {
    const char *includes;
    const GArray *entries; /* of the side's harness, which know the names that a macro may hide */
    bool skip_bodies;      /* the compiler will skip every body that it can */
} ProbeSource;

/* Adds the measuring kernels' names to `kernels`. Each probed type that has samples gets a sending kernel too. */
char *probe_source_write(const ProbeSource *source, const Collection *collection, GPtrArray *kernels);

/* Drops what a compiler's errors blame, or reaches it another way. False if they blame nothing of the probe. */
bool probe_source_drop_blamed(Collection *collection, const char *errors);
