/* Helpers that let one declaration serve C and C++, and that need no standard library. */
#pragma once

#ifdef __cplusplus
#define KABICHECK_C extern "C"
#define KABICHECK_DEFAULT(value) = value

extern "C++" {
template <bool, class T = void> struct __kabicheck_if {};
template <class T> struct __kabicheck_if<true, T> { typedef T type; };
}

#define KABICHECK_IF(...) typename __kabicheck_if<__VA_ARGS__>::type
/* A parameter of type T that takes no part in deducing T. */
#define KABICHECK_AS(T) KABICHECK_IF(true, T)
#else
#define KABICHECK_C extern
#define KABICHECK_DEFAULT(value)
#endif
