/* What clang gives a HIP source before its first line when an SDK is installed. */
#pragma once
#pragma clang system_header

#include "../common/device_libc.h"
#include "hip/hip_version.h"

#define __managed__ __attribute__((managed))

/* clang 22 no longer defines this. The default is each architecture's own. */
#ifndef __AMDGCN_WAVEFRONT_SIZE
#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
#define __AMDGCN_WAVEFRONT_SIZE 32
#else
#define __AMDGCN_WAVEFRONT_SIZE 64
#endif
#endif
