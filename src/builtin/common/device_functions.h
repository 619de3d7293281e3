/* Barriers, atomics, warp functions and intrinsics that both vendors offer to device code. */
#pragma once

#include "qualifiers.h"
#include "support.h"

/* Templates, so that a program's own overloads take precedence. */
#define KABICHECK_ATOMIC_IN(name, ...)                              \
    template <class T> __device__ T name(T *, __VA_ARGS__);         \
    template <class T> __device__ T name##_block(T *, __VA_ARGS__); \
    template <class T> __device__ T name##_system(T *, __VA_ARGS__);
#define KABICHECK_ATOMIC(name) KABICHECK_ATOMIC_IN(name, KABICHECK_AS(T))

KABICHECK_ATOMIC(atomicAdd) KABICHECK_ATOMIC(atomicSub) KABICHECK_ATOMIC(atomicExch)
KABICHECK_ATOMIC(atomicMin) KABICHECK_ATOMIC(atomicMax)
KABICHECK_ATOMIC(atomicInc) KABICHECK_ATOMIC(atomicDec)
KABICHECK_ATOMIC(atomicAnd) KABICHECK_ATOMIC(atomicOr) KABICHECK_ATOMIC(atomicXor)
KABICHECK_ATOMIC_IN(atomicCAS, KABICHECK_AS(T), KABICHECK_AS(T))

#define KABICHECK_SHUFFLE(name)                                   \
    template <class T> __device__ T name(T, int, int = warpSize); \
    template <class T> __device__ T name##_sync(unsigned long long, T, int, int = warpSize);

KABICHECK_SHUFFLE(__shfl) KABICHECK_SHUFFLE(__shfl_up)
KABICHECK_SHUFFLE(__shfl_down) KABICHECK_SHUFFLE(__shfl_xor)

template <class T> __device__ T __ldg(const T *__from) { return *__from; }

/* For nvptx, __syncthreads is built into clang. */
#if !__has_builtin(__syncthreads) || defined(__HIP__)
__device__ void __syncthreads();
#endif
__device__ void __threadfence(), __threadfence_block(), __threadfence_system();
__device__ int __syncthreads_count(int), __syncthreads_and(int), __syncthreads_or(int);
__device__ long long clock64();

__device__ int __clz(int), __clzll(long long), __ffs(int), __ffsll(long long), __popc(unsigned),
    __popcll(unsigned long long), __mul24(int, int), __mulhi(int, int);
__device__ unsigned __brev(unsigned), __byte_perm(unsigned, unsigned, unsigned),
    __umul24(unsigned, unsigned), __umulhi(unsigned, unsigned);
__device__ unsigned long long __brevll(unsigned long long),
    __umul64hi(unsigned long long, unsigned long long);

__device__ int __float_as_int(float), __float2int_rn(float), __float2int_rz(float),
    __float2int_rd(float), __float2int_ru(float), __double2hiint(double), __double2loint(double);
__device__ unsigned __float_as_uint(float), __float2uint_rn(float), __float2uint_rz(float);
__device__ long long __double_as_longlong(double);
__device__ double __longlong_as_double(long long), __hiloint2double(int, int);
__device__ float __int_as_float(int), __uint_as_float(unsigned), __int2float_rn(int),
    __uint2float_rn(unsigned);

__device__ float __sinf(float), __cosf(float), __tanf(float), __expf(float), __exp10f(float),
    __logf(float), __log2f(float), __log10f(float), __powf(float, float), __saturatef(float),
    __fdividef(float, float), __fadd_rn(float, float), __fsub_rn(float, float),
    __fmul_rn(float, float), __fdiv_rn(float, float), __fmaf_rn(float, float, float),
    __frcp_rn(float), __fsqrt_rn(float), __frsqrt_rn(float);
__device__ void __sincosf(float, float *, float *);

/* Fetches through texture and surface objects. */
#define KABICHECK_FETCH(name, ...)                                                     \
    template <class T> __device__ T name(KABICHECK_API(TextureObject_t), __VA_ARGS__); \
    template <class T> __device__ void name(T *, KABICHECK_API(TextureObject_t), __VA_ARGS__);
#define KABICHECK_SURFACE(name, ...)                                                       \
    template <class T>                                                                     \
    __device__ T name##read(KABICHECK_API(SurfaceObject_t), __VA_ARGS__, int = 0);         \
    template <class T>                                                                     \
    __device__ void name##read(T *, KABICHECK_API(SurfaceObject_t), __VA_ARGS__, int = 0); \
    template <class T>                                                                     \
    __device__ void name##write(T, KABICHECK_API(SurfaceObject_t), __VA_ARGS__, int = 0);
#define KABICHECK_EACH_FETCH(X)                                      \
    X(tex1Dfetch, int) X(tex1D, float) X(tex2D, float, float)        \
    X(tex3D, float, float, float) X(texCubemap, float, float, float) \
    X(tex1DLayered, float, int) X(tex2DLayered, float, float, int)   \
    X(tex2DLod, float, float, float) X(tex3DLod, float, float, float, float)

KABICHECK_EACH_FETCH(KABICHECK_FETCH)
KABICHECK_SURFACE(surf1D, int)
KABICHECK_SURFACE(surf2D, int, int)
KABICHECK_SURFACE(surf3D, int, int, int)
