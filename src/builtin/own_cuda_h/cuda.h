/* clang begins each source with the SDK's "cuda.h", and would find a project's header of that name in its place. */
#ifdef __cuda_cuda_h__
#include_next "cuda.h"
#else
#include KABICHECK_CUDA_H
#endif
