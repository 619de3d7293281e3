/* Conversions and arithmetic for the 16-bit floating types. H is the scalar and H2 the pair. */
#pragma once

#include "qualifiers.h"
#include "support.h"

/* Members of a scalar. Any number converts to it, by way of double. */
#define KABICHECK_HALF_MEMBERS(H)               \
    H() = default;                              \
    __host__ __device__ H(double);              \
    __host__ __device__ H(const H##_raw &);     \
    __host__ __device__ operator float() const; \
    __host__ __device__ operator H##_raw() const;

/* Members of a pair. */
#define KABICHECK_HALF2_MEMBERS(H, H2)            \
    H2() = default;                               \
    __host__ __device__ H2(const H &, const H &); \
    __host__ __device__ H2(const H2##_raw &);     \
    __host__ __device__ operator H2##_raw() const;

/* Operators are templates, so that a program's own take precedence and mixed operands go to float. */
template <class T> struct __kabicheck_half {};

#define KABICHECK_HALF_ARITHMETIC(op)                                                         \
    template <class T>                                                                        \
    __host__ __device__ typename __kabicheck_half<T>::type operator op(const T &, const T &); \
    template <class T>                                                                        \
    __host__ __device__ T &operator op##=(T &, const typename __kabicheck_half<T>::type &);
#define KABICHECK_HALF_COMPARISON(op)                              \
    template <class T, class = typename __kabicheck_half<T>::type> \
    __host__ __device__ bool operator op(const T &, const T &);

KABICHECK_HALF_ARITHMETIC(+)
KABICHECK_HALF_ARITHMETIC(-)
KABICHECK_HALF_ARITHMETIC(*)
KABICHECK_HALF_ARITHMETIC(/)
KABICHECK_HALF_COMPARISON(==)
KABICHECK_HALF_COMPARISON(!=)
KABICHECK_HALF_COMPARISON(<)
KABICHECK_HALF_COMPARISON(>)
KABICHECK_HALF_COMPARISON(<=)
KABICHECK_HALF_COMPARISON(>=)
template <class T> __host__ __device__ typename __kabicheck_half<T>::type operator-(const T &);

/* Intrinsics that are spelled alike for half and bfloat16; n is 2 for those of a pair. */
#define KABICHECK_HALF_MATH(T, Truth, n)                                                        \
    template <> struct __kabicheck_half<T> { typedef T type; };                                 \
    __host__ __device__ T __hadd##n(T, T), __hsub##n(T, T), __hmul##n(T, T), __h##n##div(T, T), \
        __hmin##n(T, T), __hmax##n(T, T), __hfma##n(T, T, T), __hneg##n(T), __habs##n(T),       \
        h##n##sqrt(T), h##n##rsqrt(T), h##n##rcp(T), h##n##exp(T), h##n##log(T), h##n##sin(T),  \
        h##n##cos(T), h##n##floor(T), h##n##ceil(T);                                            \
    __host__ __device__ Truth __heq##n(T, T), __hne##n(T, T), __hlt##n(T, T), __hle##n(T, T),   \
        __hgt##n(T, T), __hge##n(T, T), __hisnan##n(T);

/* Conversions between float and the type whose name in them is `name`. */
#define KABICHECK_HALF_CONVERSIONS(H, H2, name)                                              \
    __host__ __device__ H __float2##name(float), __float2##name##_rn(float),                 \
        __float2##name##_rz(float), __float2##name##_rd(float), __float2##name##_ru(float);  \
    __host__ __device__ H2 __float2##name##2_rn(float), __floats2##name##2_rn(float, float); \
    __host__ __device__ float __##name##2float(H), __low2float(H2), __high2float(H2);

/* All of the above, and what needs the vector types. */
#define KABICHECK_HALF_FUNCTIONS(H, H2, name)                                                \
    KABICHECK_HALF_CONVERSIONS(H, H2, name)                                                  \
    KABICHECK_HALF_MATH(H, bool, )                                                           \
    KABICHECK_HALF_MATH(H2, H2, 2)                                                           \
    __host__ __device__ H __double2##name(double), __int2##name##_rn(int), __low2##name(H2), \
        __high2##name(H2), __short_as_##name(short), __ushort_as_##name(unsigned short);     \
    __host__ __device__ H2 make_##name##2(H, H), __halves2##name##2(H, H),                   \
        __##name##2##name##2(H), __low2##name##2(H2), __high2##name##2(H2),                  \
        __float22##name##2_rn(float2);                                                       \
    __host__ __device__ float2 __##name##22float2(H2);                                       \
    __host__ __device__ int __##name##2int_rn(H), __##name##2int_rz(H);                      \
    __host__ __device__ short __##name##_as_short(H);                                        \
    __host__ __device__ unsigned short __##name##_as_ushort(H);
