/* clang has this header only where LLVM's OpenMP is installed, so a scan that stands in for GCC reads GCC's. That
 * gives the attribute `malloc` an argument, which clang refuses before version 21. */
#pragma push_macro("__malloc__")
#undef __malloc__
#define __malloc__(...) __malloc__
#include KABICHECK_OMP_H
#pragma pop_macro("__malloc__")
