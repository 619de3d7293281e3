/* CUDA's half-precision types. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#include "kabicheck_cuda_half.h"

KABICHECK_CUDA_RAW(__half, __half2)

#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__
KABICHECK_CUDA_HALF(__half, __half2, half)

typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif
#endif

#endif
