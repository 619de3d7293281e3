/* CUDA's bfloat16 types. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include "cuda_fp16.h"

KABICHECK_CUDA_RAW(__nv_bfloat16, __nv_bfloat162)

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__
KABICHECK_CUDA_HALF(__nv_bfloat16, __nv_bfloat162, bfloat16)

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#endif
