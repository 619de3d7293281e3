/* The C library headers that the vendors' headers bring with them, where the target has any. */
#pragma once

#include <stddef.h>

/* A cross compiler may find the build machine's glibc, less the half that belongs to the target. */
#if __STDC_HOSTED__ && __has_include(<stdlib.h>) && \
    (!__has_include(<gnu-versions.h>) || __has_include(<bits/wordsize.h>))
#define KABICHECK_HAS_LIBC 1
#include <stdlib.h>
#include <string.h>
#endif

#if defined(KABICHECK_HAS_LIBC) || !__STDC_HOSTED__
#include <limits.h>
#include <stdint.h>
#endif
