/* nvcc's code is known to contradict its own layouts around bases, empty members, bit-fields, packing and scalars over
 * 8 bytes. A plain type has none of these: it is scalars, pointers, arrays and plain types, each where C puts it. */
#pragma once

#include "model/result.h"

/* The set of the file's subjects that are plain on every side. */
GHashTable *plain_subjects(const FileResult *file);
