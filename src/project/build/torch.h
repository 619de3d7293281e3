/* A PyTorch extension that no build has described. torch.utils.cpp_extension gives all extensions the same folders and
 * flags, and a setup.py most often spells out its own. Nothing of the project is run. */
#pragma once

#include "project/compilation.h"

/* The flags for plain C++, and for nvcc. */
typedef struct {
    GPtrArray *host, *device;
} TorchFlags;

/* Both lists stay empty unless a setup.py among the build files makes such an extension. */
TorchFlags torch_flags_find(const GPtrArray *build_files, const Trust *trust);
