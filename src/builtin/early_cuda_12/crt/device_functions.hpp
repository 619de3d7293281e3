/*
 * From sm_90 on, this header of CUDA 12.0 has inline assembly that clang refuses. It is read as
 * for sm_80, which gives the same functions in plain C++.
 */
#pragma push_macro("__CUDA_ARCH__")
#if __CUDA_ARCH__ >= 900
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 800
#endif
#include_next <crt/device_functions.hpp>
#pragma pop_macro("__CUDA_ARCH__")
