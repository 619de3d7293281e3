/* How a run's shaders fared. A block counts once, however many hosts name its shader. */
#pragma once

#include "model/result.h"

typedef struct {
    unsigned paired, differing, unpaired;
    unsigned types; /* the blocks and the structs in them, as the JSON report lists them */
} BlockCounts;

BlockCounts run_count_blocks(const Run *run);
