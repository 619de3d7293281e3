/* CUDA's qualifiers for functions, variables and types. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#include "../common/qualifiers.h"

#undef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#define CUDARTAPI
#define CUDART_CB
#define __device_builtin__
#define __cudart_builtin__

/* clang knows managed variables only in HIP. For layout they are device variables. */
#ifndef __managed__
#define __managed__ __device__
#endif
#ifndef __grid_constant__
#define __grid_constant__ KABICHECK_ATTRIBUTE(grid_constant)
#endif
#ifdef __CUDA__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#endif

#endif
