/* HIP's bfloat16: a class in a HIP pass, and bare bits elsewhere. */
#ifndef _HIP_BFLOAT16_H_
#define _HIP_BFLOAT16_H_

#ifdef __HIP__
#include "../../common/half.h"
#include "hip_runtime.h"

struct hip_bfloat16 {
    unsigned short data;

    hip_bfloat16() = default;
    explicit __host__ __device__ hip_bfloat16(float);
    __host__ __device__ operator float() const;
    static __host__ __device__ hip_bfloat16 round_to_bfloat16(float);
};
template <> struct __kabicheck_half<hip_bfloat16> { typedef hip_bfloat16 type; };
#else
#include "../../common/libc.h"

typedef struct { unsigned short data; } hip_bfloat16;
#endif

#endif
