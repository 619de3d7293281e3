/* The release of CUDA that the stand-ins model, unless they serve beside an installed one. */
#ifndef KABICHECK_CUDA_VERSION
#define KABICHECK_CUDA_VERSION 13000
#endif
