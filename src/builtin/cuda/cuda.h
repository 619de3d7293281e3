/* The CUDA driver's handles, and the calls that load and launch a module. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include "../common/libc.h"
#include "../common/support.h"

#include "kabicheck_cuda_version.h"

#define CUDA_VERSION KABICHECK_CUDA_VERSION

#if defined(_WIN64) || defined(__LP64__)
typedef unsigned long long CUdeviceptr;
#else
typedef unsigned CUdeviceptr;
#endif
typedef int CUdevice;
typedef unsigned long long CUtexObject;
typedef unsigned long long CUsurfObject;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUarray_st *CUarray;
typedef struct CUmipmappedArray_st *CUmipmappedArray;
typedef struct CUgraphicsResource_st *CUgraphicsResource;

typedef enum cudaError_enum {
    CUDA_SUCCESS = 0,
    CUDA_ERROR_INVALID_VALUE = 1,
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_NOT_INITIALIZED = 3,
    CUDA_ERROR_NO_DEVICE = 100,
    CUDA_ERROR_NOT_FOUND = 500,
    CUDA_ERROR_NOT_READY = 600,
    CUDA_ERROR_UNKNOWN = 999
} CUresult;

#define CU_LAUNCH_PARAM_END ((void *)0)
#define CU_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define CU_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)

KABICHECK_C CUresult cuInit(unsigned), cuGetErrorName(CUresult, const char **),
    cuGetErrorString(CUresult, const char **);
KABICHECK_C CUresult cuDeviceGet(CUdevice *, int), cuDeviceGetCount(int *),
    cuDeviceGetName(char *, int, CUdevice), cuDevicePrimaryCtxRetain(CUcontext *, CUdevice),
    cuDevicePrimaryCtxRelease(CUdevice);
/* The parameters of cuCtxCreate depend on the SDK's version. */
KABICHECK_C CUresult cuCtxCreate(CUcontext *, ...), cuCtxDestroy(CUcontext),
    cuCtxGetCurrent(CUcontext *), cuCtxSetCurrent(CUcontext), cuCtxPushCurrent(CUcontext),
    cuCtxPopCurrent(CUcontext *), cuCtxSynchronize(void);
KABICHECK_C CUresult cuStreamCreate(CUstream *, unsigned), cuStreamDestroy(CUstream),
    cuStreamSynchronize(CUstream);
KABICHECK_C CUresult cuMemAlloc(CUdeviceptr *, size_t), cuMemFree(CUdeviceptr),
    cuMemcpyHtoD(CUdeviceptr, const void *, size_t), cuMemcpyDtoH(void *, CUdeviceptr, size_t),
    cuMemsetD8(CUdeviceptr, unsigned char, size_t);
KABICHECK_C CUresult cuModuleLoad(CUmodule *, const char *),
    cuModuleLoadData(CUmodule *, const void *), cuModuleUnload(CUmodule),
    cuModuleGetFunction(CUfunction *, CUmodule, const char *),
    cuModuleGetGlobal(CUdeviceptr *, size_t *, CUmodule, const char *);
KABICHECK_C CUresult cuLaunchKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned,
    unsigned, unsigned, CUstream, void **, void **);

#endif
