/* make_float4 and its kin. The vendor's vector types come first. */
#pragma once

#define KABICHECK_MAKE(name, T)                          \
    __host__ __device__ name##1 make_##name##1(T);       \
    __host__ __device__ name##2 make_##name##2(T, T);    \
    __host__ __device__ name##3 make_##name##3(T, T, T); \
    __host__ __device__ name##4 make_##name##4(T, T, T, T);

KABICHECK_MAKE(char, signed char)
KABICHECK_MAKE(uchar, unsigned char)
KABICHECK_MAKE(short, short)
KABICHECK_MAKE(ushort, unsigned short)
KABICHECK_MAKE(int, int)
KABICHECK_MAKE(uint, unsigned)
KABICHECK_MAKE(long, long)
KABICHECK_MAKE(ulong, unsigned long)
KABICHECK_MAKE(longlong, long long)
KABICHECK_MAKE(ulonglong, unsigned long long)
KABICHECK_MAKE(float, float)
KABICHECK_MAKE(double, double)
