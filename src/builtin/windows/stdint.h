/* With the bits/wordsize.h beside this file, glibc takes a pointer for 32 bits. */
#ifndef KABICHECK_STDINT_H
#define KABICHECK_STDINT_H
#define intptr_t kabicheck_narrow_intptr_t
#define uintptr_t kabicheck_narrow_uintptr_t
#include_next <stdint.h>
#undef intptr_t
#undef uintptr_t
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
#endif
