/* The kernels of nvcc's host pass. Each has a stub function, and only the C source that nvcc generates for the stubs
 * says which device symbol each one launches. */
#pragma once

#include "model/layout.h"

/* The name of each stub function -> its kernel's symbol on the device. Both are interned. */
GHashTable *nvcc_stubs_parse(const char *source);

/* For the name of a type that wraps an extended lambda, what identifies the lambda; else NULL. Two wrappers with one
 * tag mean that the passes captured different things. */
const char *nvcc_lambda_tag(const char *wrapper);
