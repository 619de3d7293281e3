/* HIP's platform macros and function qualifiers. */
#pragma once

#include "../../common/qualifiers.h"

/* For a plain host this is the build's to define, and no build reads HIP's headers without it. */
#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#define __HIP_PLATFORM_AMD__ 1
#endif

#ifdef __HIP__
#define __forceinline__ inline __attribute__((always_inline))
#else
#define __forceinline__ inline
#define __noinline__
#endif
