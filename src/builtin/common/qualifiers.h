/* Execution and memory space qualifiers: attributes in a GPU language, and nothing elsewhere. */
#pragma once

#if defined(__CUDA__) || defined(__HIP__)
#define KABICHECK_ATTRIBUTE(...) __attribute__((__VA_ARGS__))
#else
#define KABICHECK_ATTRIBUTE(...)
#endif

#ifndef __host__
#define __host__ KABICHECK_ATTRIBUTE(host)
#endif
#ifndef __device__
#define __device__ KABICHECK_ATTRIBUTE(device)
#endif
#ifndef __global__
#define __global__ KABICHECK_ATTRIBUTE(global)
#endif
#ifndef __shared__
#define __shared__ KABICHECK_ATTRIBUTE(shared)
#endif
#ifndef __constant__
#define __constant__ KABICHECK_ATTRIBUTE(constant)
#endif
