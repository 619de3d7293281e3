/* The HIP runtime's calls, with those that load and launch a module. */
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H

#include "../../common/libc.h"
#include "hip_version.h"
#include "texture_types.h"

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1) : x(__x), y(__y), z(__z) {}
#endif
} dim3;

KABICHECK_STRUCT(hipKernelNodeParams,
    dim3 blockDim;
    void **extra, *func;
    dim3 gridDim;
    void **kernelParams;
    unsigned sharedMemBytes;);
typedef struct hipLaunchParams_t {
    void *func;
    dim3 gridDim, blockDim;
    void **args;
    size_t sharedMem;
    hipStream_t stream;
} hipLaunchParams;

/* Only the later releases have these, so their members are left out. */
#define hipKernel_t __kabicheck_kernel
#define hipLibrary_t __kabicheck_library
#define hipLaunchConfig_t struct __kabicheck_launch_configuration
#define hipGraphNodeParams struct __kabicheck_node_parameters
typedef struct ihipKernel_t *hipKernel_t;
typedef struct ihipLibrary_t *hipLibrary_t;
hipLaunchConfig_t;
hipGraphNodeParams;

#include "../../common/runtime_calls.h"
#include "../../common/runtime_launches.h"

#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)
#define HIP_LAUNCH_PARAM_END ((void *)3)

KABICHECK_CALL(Init, unsigned);
KABICHECK_CALL(DeviceGet, hipDevice_t *, int);
KABICHECK_CALL(GetDeviceProperties, hipDeviceProp_t *, int);
KABICHECK_CALL(CtxCreate, hipCtx_t *, unsigned, hipDevice_t);
KABICHECK_CALL(CtxDestroy, hipCtx_t);
KABICHECK_CALL(HostMalloc, void **, size_t, unsigned);
KABICHECK_CALL(HostFree, void *);
KABICHECK_CALL(MemcpyHtoD, hipDeviceptr_t, const void *, size_t);
KABICHECK_CALL(MemcpyDtoH, void *, hipDeviceptr_t, size_t);
KABICHECK_CALL(ModuleLoad, hipModule_t *, const char *);
KABICHECK_CALL(ModuleLoadData, hipModule_t *, const void *);
KABICHECK_CALL(ModuleUnload, hipModule_t);
KABICHECK_CALL(ModuleGetFunction, hipFunction_t *, hipModule_t, const char *);
KABICHECK_CALL(ModuleGetGlobal, hipDeviceptr_t *, size_t *, hipModule_t, const char *);
KABICHECK_CALL(ModuleLaunchKernel, hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned,
    unsigned, unsigned, hipStream_t, void **, void **);
KABICHECK_CALL(ModuleLaunchCooperativeKernel, hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned,
    unsigned, unsigned, hipStream_t, void **);
KABICHECK_CALL(ModuleLaunchCooperativeKernelMultiDevice, void *, unsigned, unsigned);
KABICHECK_CALL(DrvLaunchKernelEx, const void *, hipFunction_t, void **, void **);
KABICHECK_CALL(ExtLaunchKernel, const void *, dim3, dim3, void **, size_t, hipStream_t, hipEvent_t, hipEvent_t, int);
KABICHECK_CALL(ExtLaunchMultiKernelMultiDevice, hipLaunchParams *, int, unsigned);
KABICHECK_CALL(KernelGetFunction, hipFunction_t *, hipKernel_t);
KABICHECK_CALL(ConfigureCall, dim3, dim3, size_t __bytes KABICHECK_DEFAULT(0), KABICHECK_STREAM);
KABICHECK_CALL(LaunchByPtr, const void *);
KABICHECK_CALL(MemcpyWithStream, void *, const void *, size_t, KABICHECK_KIND, hipStream_t);
KABICHECK_CALL(MemcpyHtoDAsync, hipDeviceptr_t, const void *, size_t, hipStream_t);
KABICHECK_CALL(MemcpyDtoHAsync, void *, hipDeviceptr_t, size_t, hipStream_t);

hipPitchedPtr make_hipPitchedPtr(void *, size_t, size_t, size_t);
hipExtent make_hipExtent(size_t, size_t, size_t);
hipPos make_hipPos(size_t, size_t, size_t);

#ifdef __cplusplus
KABICHECK_TYPED(HostMalloc, T **)
KABICHECK_TYPED(BindTexture, size_t *, const T &)
KABICHECK_TYPED(BindTexture2D, size_t *, const T &)
KABICHECK_TYPED(BindTextureToArray, const T &)
KABICHECK_TYPED(UnbindTexture, const T &)

/* What <<<>>> calls. */
extern "C" hipError_t __hipPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = 0);
#endif

#endif
