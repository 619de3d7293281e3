/*
 * HIP's half-precision types. A pair is a native vector in a HIP pass, aligned to 4, and two
 * members for a plain compiler, aligned to 2.
 */
#ifndef HIP_INCLUDE_HIP_HIP_FP16_H
#define HIP_INCLUDE_HIP_HIP_FP16_H

#include "hip_common.h"
#include "hip_vector_types.h"
#include "hip_version.h"

#ifdef __HIP__
#include "../../common/half.h"

typedef _Float16 __kabicheck_float16x2 __attribute__((ext_vector_type(2)));

#if HIP_VERSION_MAJOR >= 6
#define KABICHECK_HALF_PAIR(Half) union { struct { Half x, y; }; __kabicheck_float16x2 data; }
#else
#define KABICHECK_HALF_PAIR(Half) union { __kabicheck_float16x2 data; struct { unsigned short x, y; }; }
#endif

struct __half_raw { union { _Float16 data; unsigned short x; }; };
struct __half2_raw { KABICHECK_HALF_PAIR(__half_raw); };

struct __half {
    KABICHECK_HALF_MEMBERS(__half)
protected:
    union { _Float16 data; unsigned short __x; };
};
struct __half2 {
    KABICHECK_HALF_PAIR(__half);
    KABICHECK_HALF2_MEMBERS(__half, __half2)
};
KABICHECK_HALF_FUNCTIONS(__half, __half2, half)

#else
struct __half_raw { unsigned short x; };
struct __half2_raw { unsigned short x, y; };

#ifdef __cplusplus
#include "../../common/half.h"

struct __half {
    KABICHECK_HALF_MEMBERS(__half)
protected:
    unsigned short __x;
};
struct __half2 {
    __half x, y;
    KABICHECK_HALF2_MEMBERS(__half, __half2)
};
KABICHECK_HALF_CONVERSIONS(__half, __half2, half)
#endif
#endif

#if defined(__cplusplus) && !defined(HIP_NO_HALF)
typedef __half half;
typedef __half2 half2;
#endif

#endif
