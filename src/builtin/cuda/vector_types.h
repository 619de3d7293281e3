/* CUDA's vector types and dim3. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

#define KABICHECK_VECTOR4(name, T, align) typedef struct __align__(align) name { T x, y, z, w; } name;
#define KABICHECK_VECTORS(name, T, align4)                               \
    typedef struct name##1 { T x; } name##1;                             \
    typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } name##2; \
    typedef struct name##3 { T x, y, z; } name##3;                       \
    KABICHECK_VECTOR4(name##4, T, align4)
/* Four wide elements come in a choice of alignments. */
#define KABICHECK_WIDE_VECTORS(name, T)   \
    KABICHECK_VECTORS(name, T, 16)        \
    KABICHECK_VECTOR4(name##4_16a, T, 16) \
    KABICHECK_VECTOR4(name##4_32a, T, 32)

KABICHECK_VECTORS(char, signed char, 4)
KABICHECK_VECTORS(uchar, unsigned char, 4)
KABICHECK_VECTORS(short, short, 8)
KABICHECK_VECTORS(ushort, unsigned short, 8)
KABICHECK_VECTORS(int, int, 16)
KABICHECK_VECTORS(uint, unsigned, 16)
KABICHECK_VECTORS(float, float, 16)
KABICHECK_WIDE_VECTORS(long, long)
KABICHECK_WIDE_VECTORS(ulong, unsigned long)
KABICHECK_WIDE_VECTORS(longlong, long long)
KABICHECK_WIDE_VECTORS(ulonglong, unsigned long long)
KABICHECK_WIDE_VECTORS(double, double)

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1) : x(__x), y(__y), z(__z) {}
    constexpr dim3(uint3 __from) : dim3(__from.x, __from.y, __from.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;

#endif
