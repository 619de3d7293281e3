/* The kernels that an object of clang's host pass can launch. Its debug information has none of them. */
#pragma once

#include "base/base.h"

/* Each stub's symbol -> that of its kernel on the device; interned. NULL if the object cannot be read. */
GHashTable *clang_stubs_read(GBytes *object, GError **error);
