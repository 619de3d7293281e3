/* The storage of a vector in HIP 5 and 6, where it is a union. */
#pragma once

/* The storage is a native vector under clang, and an aligned array under g++. */
#if __has_attribute(ext_vector_type)
#define KABICHECK_NATIVE(n) typedef T Native_vec_ __attribute__((ext_vector_type(n)))
#define KABICHECK_NATIVE_ALIGN(n)
#else
#define KABICHECK_NATIVE(n) typedef T Native_vec_[n]
#define KABICHECK_NATIVE_ALIGN(n) alignas(n * sizeof(T))
#endif

#if defined(__HIP__) || HIP_VERSION_MAJOR >= 6
#define KABICHECK_LANES(...) struct { T __VA_ARGS__; }
#else
/* In plain C++ with HIP 5, each of x, y, z and w is a view of the whole vector, at offset 0. */
#define KABICHECK_LANES(...) __kabicheck_lane<T, Native_vec_> __VA_ARGS__
#define KABICHECK_LANE_OPERATOR(op) template <class U> __kabicheck_lane &operator op##=(U);

template <class T, class Storage> struct __kabicheck_lane {
    Storage data;

    operator T() const;
    operator T &();
    T *operator&();
    const T *operator&() const;
    __kabicheck_lane &operator=(T);
    KABICHECK_EACH_OPERATOR(KABICHECK_LANE_OPERATOR)
};
#endif

#define KABICHECK_REPEAT1(x) x
#define KABICHECK_REPEAT2(x) x, x
#define KABICHECK_REPEAT4(x) x, x, x, x

/* In HIP 5 assignment is not trivial, except with three elements. */
#if HIP_VERSION_MAJOR < 6
#define KABICHECK_ASSIGNMENT __host__ __device__ HIP_vector_base &operator=(const HIP_vector_base &);
#else
#define KABICHECK_ASSIGNMENT
#endif

#define KABICHECK_VECTOR_BASE(n, ...)                                            \
    template <class T> struct HIP_vector_base<T, n> {                            \
        KABICHECK_NATIVE(n);                                                     \
        union KABICHECK_NATIVE_ALIGN(n) {                                        \
            Native_vec_ data;                                                    \
            KABICHECK_LANES(__VA_ARGS__);                                        \
        };                                                                       \
        HIP_vector_base() = default;                                             \
        HIP_vector_base(const HIP_vector_base &) = default;                      \
        constexpr HIP_vector_base(T __x) : data{KABICHECK_REPEAT##n(__x)} {}     \
        template <class... Ts>                                                   \
        constexpr HIP_vector_base(T __x, Ts... __rest) : data{__x, __rest...} {} \
        KABICHECK_ASSIGNMENT                                                     \
    };

KABICHECK_VECTOR_BASE(1, x)
KABICHECK_VECTOR_BASE(2, x, y)
KABICHECK_VECTOR_BASE(4, x, y, z, w)

template <class T> struct HIP_vector_base<T, 3> {
    struct Native_vec_ { T d[3]; };
    union {
        Native_vec_ data;
        struct { T x, y, z; };
    };
    HIP_vector_base() = default;
    constexpr HIP_vector_base(T __x) : data{{__x, __x, __x}} {}
    constexpr HIP_vector_base(T __x, T __y, T __z) : data{{__x, __y, __z}} {}
};
