/*
 * HIP's vector types. In C++ they are instances of one template; in C they are plain
 * members, with no more than their natural alignment.
 */
#ifndef HIP_INCLUDE_HIP_HIP_VECTOR_TYPES_H
#define HIP_INCLUDE_HIP_HIP_VECTOR_TYPES_H

#include "hip_common.h"

#ifdef __cplusplus
#include "../kabicheck_hip_vector.h"

#define KABICHECK_VECTORS(name, T)         \
    typedef HIP_vector_type<T, 1> name##1; \
    typedef HIP_vector_type<T, 2> name##2; \
    typedef HIP_vector_type<T, 3> name##3; \
    typedef HIP_vector_type<T, 4> name##4;
#else
#define KABICHECK_VECTORS(name, T)         \
    typedef struct { T x; } name##1;       \
    typedef struct { T x, y; } name##2;    \
    typedef struct { T x, y, z; } name##3; \
    typedef struct { T x, y, z, w; } name##4;
#endif

KABICHECK_VECTORS(char, char)
KABICHECK_VECTORS(uchar, unsigned char)
KABICHECK_VECTORS(short, short)
KABICHECK_VECTORS(ushort, unsigned short)
KABICHECK_VECTORS(int, int)
KABICHECK_VECTORS(uint, unsigned)
KABICHECK_VECTORS(long, long)
KABICHECK_VECTORS(ulong, unsigned long)
KABICHECK_VECTORS(longlong, long long)
KABICHECK_VECTORS(ulonglong, unsigned long long)
KABICHECK_VECTORS(float, float)
KABICHECK_VECTORS(double, double)

#include "../../common/make_vector.h"

#endif
