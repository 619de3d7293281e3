/* The providers for a unit that compares hosts with shaders. */
#pragma once

#include "side/provider.h"

/* For the sides `glsl` and `spirv`. A model holds the blocks of one shader. */
extern const Provider shader_provider;
/* For the hosts. A model holds all of the project's structs that the source sees: see reader/scan/structs.c. It also
 * follows what they upload. */
extern const Provider struct_provider;

extern const Toolchain glsl_toolchain, spirv_toolchain;
