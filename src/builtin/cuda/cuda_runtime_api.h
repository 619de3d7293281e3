/* The CUDA runtime's calls. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include "kabicheck_cuda_version.h"

#define CUDART_VERSION KABICHECK_CUDA_VERSION

#include "driver_types.h"

#include "../common/libc.h"
#include "../common/runtime_calls.h"
#include "../common/runtime_launches.h"

KABICHECK_CALL(GetDeviceProperties, struct cudaDeviceProp *, int);
KABICHECK_CALL(GetKernel, cudaKernel_t *, const void *);
KABICHECK_CALL(Launch, const void *);
KABICHECK_CALL(LibraryGetGlobal, void **, size_t *, cudaLibrary_t, const char *);
KABICHECK_CALL(LibraryGetManaged, void **, size_t *, cudaLibrary_t, const char *);

cudaPitchedPtr make_cudaPitchedPtr(void *, size_t, size_t, size_t);
cudaExtent make_cudaExtent(size_t, size_t, size_t);
cudaPos make_cudaPos(size_t, size_t, size_t);

#endif
