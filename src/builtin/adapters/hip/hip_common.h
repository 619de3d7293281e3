/*
 * A plain host's way to the real header. HIP's headers refuse plain C and C++ unless the build
 * names a platform. It is named here, and not on the command line, so that code which reads no HIP
 * header never sees the macro.
 */
#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_HCC__) && \
    !defined(__HIP_PLATFORM_NVIDIA__) && !defined(__HIP_PLATFORM_NVCC__)
#define __HIP_PLATFORM_AMD__ 1
#endif

#include_next <hip/hip_common.h>
