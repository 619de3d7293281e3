/* The clang of the LLVM that the reader links. A build from source has the system's, by its absolute path. The
 * archive carries its own, which is found from the program's place. */
#pragma once

/* Both are absolute and interned. */
const char *own_clang(void);
/* What -resource-dir names. Its include/ has stddef.h and the wrappers for CUDA and HIP. */
const char *own_clang_resources(void);
