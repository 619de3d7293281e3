/* Windows code borrows this machine's C and C++ libraries. Its `long` has 32 bits, and so glibc must take `long long`
 * for the types of 64. */
#define __WORDSIZE 32
#define __WORDSIZE32_SIZE_ULONG 0
#define __WORDSIZE32_PTRDIFF_LONG 0
#define __WORDSIZE_TIME64_COMPAT32 0
