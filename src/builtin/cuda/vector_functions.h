/* The functions that make CUDA's vectors. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#include "../common/make_vector.h"

#define KABICHECK_MAKE_WIDE(name, T)                                \
    __host__ __device__ name##4_16a make_##name##4_16a(T, T, T, T); \
    __host__ __device__ name##4_32a make_##name##4_32a(T, T, T, T);

KABICHECK_MAKE_WIDE(long, long)
KABICHECK_MAKE_WIDE(ulong, unsigned long)
KABICHECK_MAKE_WIDE(longlong, long long)
KABICHECK_MAKE_WIDE(ulonglong, unsigned long long)
KABICHECK_MAKE_WIDE(double, double)

#endif
