/* NVIDIA's fat binaries: a .fatbin file, or an object's section with one for each translation unit. */
#pragma once

#include "reader/read/llvm.h"

bool fatbin_matches(GBytes *bytes);
/* Adds the cubins and the PTX, unpacked. */
bool fatbin_split(GBytes *bytes, GArray *parts, GError **error);
