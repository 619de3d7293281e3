/* The HIP runtime, and in a HIP pass the kernel language. */
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H

#ifdef __HIP__
#include "../kabicheck_hip_language.h"
#endif

#include "../../common/libc_runtime.h"
#include "hip_runtime_api.h"

/* A plain host gets none of this, not even __align__: a header that tests for it can differ. */
#ifdef __HIP__
#ifndef __align__
#define __align__(n) __attribute__((aligned(n)))
#endif
#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define HIP_DYNAMIC_SHARED(T, name) extern __shared__ T name[];
#define KABICHECK_LAUNCH(kernel, grid, block, bytes, stream, ...) \
    do { kernel<<<(grid), (block), (bytes), (stream)>>>(__VA_ARGS__); } while (0)
/* Two steps, so that the commas of a HIP_KERNEL_NAME end up inside parentheses. */
#define hipLaunchKernelGGL(kernel, ...) KABICHECK_LAUNCH((kernel), __VA_ARGS__)

extern const __device__ dim3 threadIdx, blockIdx, blockDim, gridDim;
/* No constant in HIP 7. It is one here, so that code for HIP 6 is checked too. */
#ifdef __AMDGCN_WAVEFRONT_SIZE
static constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE;
#else
static constexpr int warpSize = 64;
#endif

#define hipThreadIdx_x (::threadIdx.x)
#define hipThreadIdx_y (::threadIdx.y)
#define hipThreadIdx_z (::threadIdx.z)
#define hipBlockIdx_x (::blockIdx.x)
#define hipBlockIdx_y (::blockIdx.y)
#define hipBlockIdx_z (::blockIdx.z)
#define hipBlockDim_x (::blockDim.x)
#define hipBlockDim_y (::blockDim.y)
#define hipBlockDim_z (::blockDim.z)
#define hipGridDim_x (::gridDim.x)
#define hipGridDim_y (::gridDim.y)
#define hipGridDim_z (::gridDim.z)

#include "../../common/device_functions.h"

__device__ int __all(int), __any(int);
__device__ unsigned __lane_id();
__device__ unsigned long long __ballot(int);
__device__ void abort();

/* Fetches through a texture reference. Normalized reading turns the elements into floats. */
template <class T> __device__ float __kabicheck_normalize(T);
template <class T, unsigned n>
__device__ HIP_vector_type<float, n> __kabicheck_normalize(HIP_vector_type<T, n>);

#define KABICHECK_FETCH_REFERENCE(name, ...)                                   \
    template <class T, int shape>                                              \
    __device__ T name(texture<T, shape, hipReadModeElementType>, __VA_ARGS__); \
    template <class T, int shape>                                              \
    __device__ decltype(__kabicheck_normalize(T()))                            \
        name(texture<T, shape, hipReadModeNormalizedFloat>, __VA_ARGS__);

KABICHECK_EACH_FETCH(KABICHECK_FETCH_REFERENCE)
#endif

#endif
