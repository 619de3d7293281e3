/* What GLSL's text shows of its blocks and SPIR-V does not: their lines (those that glslang writes are wrong for
 * included files), their packing, whether their bindings are the shader's own, and the macros on which they depend. No
 * offset depends on this. */
#pragma once

#include "model/block.h"
#include "side/shader/files.h"

/* Completes the blocks (Block), and adds those that a macro of the build's may have kept from the compiler. */
void blocks_place(GArray *blocks, const ShaderFiles *shader, GraphicsApi api);
