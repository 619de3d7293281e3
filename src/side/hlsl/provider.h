/* The sides `hlsl` and `hlsl:spirv`. A model holds the blocks of one shader. clang preprocesses the shader, parser.h
 * reads its declarations, and packing.h lays them out. */
#pragma once

#include "side/provider.h"

extern const Provider hlsl_provider;
extern const Toolchain hlsl_toolchain;

/* The shader first, then what it includes in any branch. */
GPtrArray *hlsl_files(const char *path, const Side *side);
