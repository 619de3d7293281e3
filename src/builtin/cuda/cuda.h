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
typedef struct CUkern_st *CUkernel;
typedef struct CUlib_st *CUlibrary;
typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphExec_st *CUgraphExec;
typedef struct CUgraphNode_st *CUgraphNode;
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

#define KABICHECK_GRID unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes
typedef struct {
    CUfunction func;
    KABICHECK_GRID;
    void **kernelParams, **extra;
    CUkernel kern;
    CUcontext ctx;
} CUDA_KERNEL_NODE_PARAMS;
typedef struct { CUfunction function; KABICHECK_GRID; CUstream hStream; void **kernelParams; } CUDA_LAUNCH_PARAMS;
typedef struct { KABICHECK_GRID; CUstream hStream; struct CUlaunchAttribute_st *attrs; unsigned numAttrs; } CUlaunchConfig;
typedef enum CUgraphNodeType_enum { CU_GRAPH_NODE_TYPE_KERNEL } CUgraphNodeType;
typedef struct {
    CUgraphNodeType type;
    int reserved0[3];
    union { long long reserved1[29]; CUDA_KERNEL_NODE_PARAMS kernel; };
    long long reserved2;
} CUgraphNodeParams;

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
    unsigned, unsigned, CUstream, void **, void **),
    cuLaunchCooperativeKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream,
        void **),
    cuLaunchKernelEx(const CUlaunchConfig *, CUfunction, void **, void **),
    cuLaunchCooperativeKernelMultiDevice(CUDA_LAUNCH_PARAMS *, unsigned, unsigned);
KABICHECK_C CUresult cuMemcpy(CUdeviceptr, CUdeviceptr, size_t), cuMemcpyAsync(CUdeviceptr, CUdeviceptr, size_t, CUstream),
    cuMemcpyHtoDAsync(CUdeviceptr, const void *, size_t, CUstream), cuMemcpyDtoHAsync(void *, CUdeviceptr, size_t, CUstream);
KABICHECK_C CUresult cuLibraryGetKernel(CUkernel *, CUlibrary, const char *), cuKernelGetFunction(CUfunction *, CUkernel),
    cuLibraryGetGlobal(CUdeviceptr *, size_t *, CUlibrary, const char *),
    cuLibraryGetManaged(CUdeviceptr *, size_t *, CUlibrary, const char *);
KABICHECK_C CUresult
    cuGraphAddKernelNode(CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_KERNEL_NODE_PARAMS *),
    cuGraphKernelNodeSetParams(CUgraphNode, const CUDA_KERNEL_NODE_PARAMS *),
    cuGraphExecKernelNodeSetParams(CUgraphExec, CUgraphNode, const CUDA_KERNEL_NODE_PARAMS *),
    cuGraphAddNode(CUgraphNode *, CUgraph, const CUgraphNode *, ...), cuGraphNodeSetParams(CUgraphNode, CUgraphNodeParams *),
    cuGraphExecNodeSetParams(CUgraphExec, CUgraphNode, CUgraphNodeParams *);
/* The launch of CUDA 3, whose arguments are set one by one. */
KABICHECK_C CUresult cuParamSetv(CUfunction, int, void *, unsigned), cuParamSeti(CUfunction, int, unsigned),
    cuParamSetf(CUfunction, int, float), cuParamSetSize(CUfunction, unsigned),
    cuFuncSetBlockShape(CUfunction, int, int, int), cuFuncSetSharedSize(CUfunction, unsigned), cuLaunch(CUfunction),
    cuLaunchGrid(CUfunction, int, int), cuLaunchGridAsync(CUfunction, int, int, CUstream);

#endif
