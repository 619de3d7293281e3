/* Microsoft's header of this name, which clang's intrinsics rely on. */
#pragma once
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif
void *_aligned_malloc(size_t, size_t);
void _aligned_free(void *);
#ifdef __cplusplus
}
#endif
