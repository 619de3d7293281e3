/* Included after the real CUDA headers. clang ignores their __managed__, and then refuses device code that uses such
 * a variable. */
#undef __managed__
#define __managed__ __attribute__((device))

/* clang defines it as nothing, so `#if __CUDACC__` would be an error. */
#undef __CUDACC__
#define __CUDACC__ 1
