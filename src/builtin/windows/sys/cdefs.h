/* For a compiler that is neither GCC nor clang, glibc defines all attributes away, and with them alignments. */
#include_next <sys/cdefs.h>
#undef __attribute__
