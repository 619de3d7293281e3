/* What clang gives a HIP source before its first line when an SDK is installed. */
#pragma once
#pragma clang system_header

#include "../common/device_libc.h"
#include "hip/hip_version.h"

#define __managed__ __attribute__((managed))
