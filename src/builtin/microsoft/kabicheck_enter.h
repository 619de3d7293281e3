/* clang's intrinsics test macros that Microsoft's compiler does not define. They are lent to those headers alone. */
#pragma push_macro("__x86_64__")
#pragma push_macro("__i386__")
#pragma push_macro("__aarch64__")
#pragma push_macro("__MMX__")
#pragma push_macro("__SSE__")
#pragma push_macro("__SSE2__")

#if defined(_M_ARM64)
#define __aarch64__ 1
#else
#ifdef _M_X64
#define __x86_64__ 1
#else
#define __i386__ 1
#endif
#define __MMX__ 1
#define __SSE__ 1
#define __SSE2__ 1
#endif
