/* The bfloat16 types that HIP has had since version 6, after CUDA's. */
#ifndef _HIP_INCLUDE_HIP_HIP_BF16_H_
#define _HIP_INCLUDE_HIP_HIP_BF16_H_

#include "hip_vector_types.h"

#ifdef __cplusplus
#include "../../common/half.h"

typedef struct alignas(2) { unsigned short x; } __hip_bfloat16_raw;
typedef struct alignas(4) { unsigned short x, y; } __hip_bfloat162_raw;

struct alignas(2) __hip_bfloat16 {
    KABICHECK_HALF_MEMBERS(__hip_bfloat16)
protected:
    unsigned short __x;
};

/* The pair's copy is not trivial, which bears on how it is packed and passed. */
struct alignas(4) __hip_bfloat162 {
    __hip_bfloat16 x, y;
    KABICHECK_HALF2_MEMBERS(__hip_bfloat16, __hip_bfloat162)
    __host__ __device__ __hip_bfloat162(const __hip_bfloat162 &);
    __host__ __device__ __hip_bfloat162 &operator=(const __hip_bfloat162 &);
};

KABICHECK_HALF_FUNCTIONS(__hip_bfloat16, __hip_bfloat162, bfloat16)
#endif

#endif
