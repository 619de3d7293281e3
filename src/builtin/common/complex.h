/* Complex numbers over float2 and double2. KABICHECK_COMPLEX(cu) or (hip) declares them. */
#pragma once

#include "libc_runtime.h"

#define KABICHECK_COMPLEX_OF(p, C, T, f)    \
    __host__ __device__ C make_##C(T, T);   \
    __host__ __device__ T p##Creal##f(C);   \
    __host__ __device__ T p##Cimag##f(C);   \
    __host__ __device__ T p##Cabs##f(C);    \
    __host__ __device__ C p##Conj##f(C);    \
    __host__ __device__ C p##Cadd##f(C, C); \
    __host__ __device__ C p##Csub##f(C, C); \
    __host__ __device__ C p##Cmul##f(C, C); \
    __host__ __device__ C p##Cdiv##f(C, C); \
    __host__ __device__ C p##Cfma##f(C, C, C);

#define KABICHECK_COMPLEX(p)                                     \
    typedef float2 p##FloatComplex;                              \
    typedef double2 p##DoubleComplex;                            \
    typedef p##FloatComplex p##Complex;                          \
    KABICHECK_COMPLEX_OF(p, p##FloatComplex, float, f)           \
    KABICHECK_COMPLEX_OF(p, p##DoubleComplex, double, )          \
    __host__ __device__ float2 make_##p##Complex(float, float);  \
    __host__ __device__ float2 p##ComplexDoubleToFloat(double2); \
    __host__ __device__ double2 p##ComplexFloatToDouble(float2);
