/* The shape that CUDA's half and bfloat16 share. */
#pragma once

#include "vector_functions.h"

#define KABICHECK_CUDA_RAW(H, H2)                              \
    typedef struct __align__(2) { unsigned short x; } H##_raw; \
    typedef struct __align__(4) { unsigned short x, y; } H2##_raw;

#ifdef __cplusplus
#include "../common/half.h"

/* The pair's copy is not trivial, which bears on how it is packed and passed. */
#define KABICHECK_CUDA_HALF(H, H2, name)               \
    struct __align__(2) H {                            \
        KABICHECK_HALF_MEMBERS(H)                      \
    protected:                                         \
        unsigned short __x;                            \
    };                                                 \
    struct __align__(4) H2 {                           \
        H x, y;                                        \
        KABICHECK_HALF2_MEMBERS(H, H2)                 \
        __host__ __device__ H2(const H2 &);            \
        __host__ __device__ H2 &operator=(const H2 &); \
    };                                                 \
    KABICHECK_HALF_FUNCTIONS(H, H2, name)
#endif
