/* The class template behind HIP's vectors in C++, and its operators. */
#pragma once

#include "../common/qualifiers.h"
#include "../common/support.h"
#include "hip/hip_version.h"

#define KABICHECK_EACH_OPERATOR(X) X(+) X(-) X(*) X(/) X(%) X(&) X(|) X(^) X(<<) X(>>)

template <class T, unsigned n> struct HIP_vector_base;

#if HIP_VERSION_MAJOR < 7 && !(defined(_MSC_VER) && !defined(__clang__))
#include "kabicheck_hip_vector_before_7.h"
#else
/*
 * Microsoft's compiler gets a vector's alignment from __m64 and its like. So one of less than 8
 * bytes has only that of its elements, and no vector of integers has more than 16.
 */
template <class T, unsigned n> struct __kabicheck_vector {
    static constexpr unsigned size = n * sizeof(T);
#if defined(_MSC_VER) && !defined(__clang__)
    static constexpr unsigned align = size < 8 ? sizeof(T) : size > 16 && T(0.5) == 0 ? 16 : size;
#else
    static constexpr unsigned align = size;
#endif
};

template <class T> struct HIP_vector_base<T, 1> {
    T x;
    HIP_vector_base() = default;
    constexpr HIP_vector_base(T __x) : x(__x) {}
};
template <class T> struct alignas(__kabicheck_vector<T, 2>::align) HIP_vector_base<T, 2> {
    T x, y;
    HIP_vector_base() = default;
    constexpr HIP_vector_base(T __x, T __y = T()) : x(__x), y(__y) {}
};
template <class T> struct HIP_vector_base<T, 3> {
    T x, y, z;
    HIP_vector_base() = default;
    constexpr HIP_vector_base(T __x, T __y = T(), T __z = T()) : x(__x), y(__y), z(__z) {}
};
template <class T> struct alignas(__kabicheck_vector<T, 4>::align) HIP_vector_base<T, 4> {
    T x, y, z, w;
    HIP_vector_base() = default;
    constexpr HIP_vector_base(T __x, T __y = T(), T __z = T(), T __w = T())
        : x(__x), y(__y), z(__z), w(__w) {}
};
#endif

template <class T, unsigned n> struct HIP_vector_type : HIP_vector_base<T, n> {
    typedef T value_type;

    HIP_vector_type() = default;
    template <class... Us, class = KABICHECK_IF(sizeof...(Us) == n && (n > 1))>
    constexpr HIP_vector_type(Us... __all) : HIP_vector_base<T, n>(static_cast<T>(__all)...) {}
    explicit constexpr HIP_vector_type(T __each) : HIP_vector_base<T, n>(__each) {}

    __host__ __device__ T &operator[](unsigned long long);
    __host__ __device__ const T &operator[](unsigned long long) const;
    __host__ __device__ HIP_vector_type operator-() const, operator~() const;
};

#define KABICHECK_VECTOR HIP_vector_type<T, n>
#define KABICHECK_BINARY(Result, op)                                                            \
    template <class T, unsigned n>                                                              \
    __host__ __device__ Result operator op(const KABICHECK_VECTOR &, const KABICHECK_VECTOR &); \
    template <class T, unsigned n>                                                              \
    __host__ __device__ Result operator op(const KABICHECK_VECTOR &, KABICHECK_AS(T));          \
    template <class T, unsigned n>                                                              \
    __host__ __device__ Result operator op(KABICHECK_AS(T), const KABICHECK_VECTOR &);
#define KABICHECK_VECTOR_OPERATOR(op)       \
    KABICHECK_BINARY(KABICHECK_VECTOR, op)  \
    template <class T, unsigned n, class U> \
    __host__ __device__ KABICHECK_VECTOR &operator op##=(KABICHECK_VECTOR &, const U &);

KABICHECK_EACH_OPERATOR(KABICHECK_VECTOR_OPERATOR)
KABICHECK_BINARY(bool, ==)
KABICHECK_BINARY(bool, !=)
