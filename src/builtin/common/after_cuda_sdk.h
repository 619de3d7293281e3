/* Included after the real CUDA headers. clang ignores their __managed__, and then refuses device code that uses such
 * a variable. */
#undef __managed__
#define __managed__ __attribute__((device))
