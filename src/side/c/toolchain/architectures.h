/* The GPUs that a build compiles for, when its command names none by number. Its own compiler is asked. */
#pragma once

#include "base/text.h"

/* Adds names such as "sm_75" to the list. `keyword` is "all", "all-major" or "native", or NULL for the default. False
 * if the compiler does not say. */
bool nvcc_architectures(const char *nvcc, const char *keyword, GPtrArray *architectures);
/* The same for clang's default in the language "hip" or "cuda". */
bool clang_architectures(const char *clang, const char *language, GPtrArray *architectures);
/* The first that it lists as "sm_75", or NULL. */
const char *nvcc_oldest_architecture(const char *nvcc);
/* CUB and Thrust name their namespace for all the architectures of a command, so every pass must see one list. Gives
 * the definition for these, as "-D__CUDA_ARCH_LIST__=750,900"; NULL if none is NVIDIA's. */
const char *architecture_list_flag(const GPtrArray *architectures);
