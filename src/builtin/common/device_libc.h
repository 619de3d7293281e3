/*
 * The C library as device code sees it. These overloads come before the host's headers, whose
 * using-declarations then carry them into namespace std.
 */
#pragma once
#pragma clang system_header

#include <stddef.h>

#include "qualifiers.h"
#include "support.h"

extern "C" {
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t);
__device__ void free(void *);
__device__ void *memcpy(void *, const void *, size_t);
__device__ void *memset(void *, int, size_t);
__device__ void __assert_fail(const char *, const char *, unsigned, const char *);
}

#define KABICHECK_MATH1(name)       \
    __device__ double name(double); \
    __device__ float name(float), name##f(float);
#define KABICHECK_MATH2(name)               \
    __device__ double name(double, double); \
    __device__ float name(float, float), name##f(float, float);
#define KABICHECK_MATH_TO(R, name) __device__ R name(double), name(float), name##f(float);
#define KABICHECK_MATH_WITH(name, T)   \
    __device__ double name(double, T); \
    __device__ float name(float, T), name##f(float, T);

KABICHECK_MATH1(sin) KABICHECK_MATH1(cos) KABICHECK_MATH1(tan)
KABICHECK_MATH1(asin) KABICHECK_MATH1(acos) KABICHECK_MATH1(atan)
KABICHECK_MATH1(sinh) KABICHECK_MATH1(cosh) KABICHECK_MATH1(tanh)
KABICHECK_MATH1(asinh) KABICHECK_MATH1(acosh) KABICHECK_MATH1(atanh)
KABICHECK_MATH1(sinpi) KABICHECK_MATH1(cospi)
KABICHECK_MATH1(exp) KABICHECK_MATH1(exp2) KABICHECK_MATH1(exp10) KABICHECK_MATH1(expm1)
KABICHECK_MATH1(log) KABICHECK_MATH1(log2) KABICHECK_MATH1(log10) KABICHECK_MATH1(log1p)
KABICHECK_MATH1(sqrt) KABICHECK_MATH1(rsqrt) KABICHECK_MATH1(cbrt) KABICHECK_MATH1(rcbrt)
KABICHECK_MATH1(erf) KABICHECK_MATH1(erfc) KABICHECK_MATH1(erfinv) KABICHECK_MATH1(normcdf)
KABICHECK_MATH1(lgamma) KABICHECK_MATH1(tgamma) KABICHECK_MATH1(logb) KABICHECK_MATH1(fabs)
KABICHECK_MATH1(floor) KABICHECK_MATH1(ceil) KABICHECK_MATH1(trunc)
KABICHECK_MATH1(round) KABICHECK_MATH1(rint) KABICHECK_MATH1(nearbyint)
KABICHECK_MATH2(pow) KABICHECK_MATH2(atan2) KABICHECK_MATH2(hypot)
KABICHECK_MATH2(fmin) KABICHECK_MATH2(fmax) KABICHECK_MATH2(fdim) KABICHECK_MATH2(fmod)
KABICHECK_MATH2(remainder) KABICHECK_MATH2(copysign) KABICHECK_MATH2(nextafter)
KABICHECK_MATH_TO(int, ilogb) KABICHECK_MATH_TO(long, lrint) KABICHECK_MATH_TO(long, lround)
KABICHECK_MATH_TO(long long, llrint) KABICHECK_MATH_TO(long long, llround)
KABICHECK_MATH_WITH(ldexp, int) KABICHECK_MATH_WITH(scalbn, int) KABICHECK_MATH_WITH(frexp, int *)

__device__ double fma(double, double, double), modf(double, double *), nan(const char *), abs(double);
__device__ float fma(float, float, float), fmaf(float, float, float), modf(float, float *),
    modff(float, float *), nanf(const char *), abs(float);
__device__ void sincos(double, double *, double *), sincosf(float, float *, float *);
__device__ int abs(int);
__device__ long abs(long), labs(long);
__device__ long long abs(long long), llabs(long long);

template <class __A, class __B, class = KABICHECK_IF(__is_arithmetic(__A) && __is_arithmetic(__B))>
__host__ __device__ decltype(true ? __A() : __B()) min(__A, __B);
template <class __A, class __B, class = KABICHECK_IF(__is_arithmetic(__A) && __is_arithmetic(__B))>
__host__ __device__ decltype(true ? __A() : __B()) max(__A, __B);

#include "libc_runtime.h"
