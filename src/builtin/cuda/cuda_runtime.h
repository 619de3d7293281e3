/* The CUDA runtime. A CUDA pass includes this first, and gets the device's library with it. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#ifdef __CUDA__
#include "../common/device_libc.h"
#endif

#include "cuda_runtime_api.h"
#include "vector_functions.h"

#ifdef __CUDA__
#include "cuda.h"
#include "device_launch_parameters.h"

#include "../common/device_functions.h"

__device__ void __syncwarp(unsigned = ~0u), __trap(), __nanosleep(unsigned);
__device__ int __all_sync(unsigned, int), __any_sync(unsigned, int);
__device__ unsigned __ballot_sync(unsigned, int), __activemask();

/* What <<<>>> calls: the first if clang has found no SDK, the second if it has. */
KABICHECK_CALL(ConfigureCall, dim3, dim3, size_t = 0, cudaStream_t = 0);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);
#endif

#endif
