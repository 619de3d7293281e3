/* The kernels of nvcc's host pass. Each has a stub function, and only the C source that nvcc generates for the stubs
 * says which device symbol each one launches. */
#pragma once

#include "model/layout.h"

/* The name of each stub function -> its kernel's symbol on the device. Both are interned. */
GHashTable *nvcc_stubs_parse(const char *source);
