/* HIP's platform macros and function qualifiers. */
#pragma once

#include "../../common/qualifiers.h"

#ifdef __HIP__
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif
#ifndef __HIP_PLATFORM_HCC__
#define __HIP_PLATFORM_HCC__
#endif
#define __forceinline__ inline __attribute__((always_inline))
#else
#define __forceinline__ inline
#define __noinline__
#endif
