/* Finds the lines of blocks, structs and members in GLSL's text: the lines that glslang writes are wrong for included
 * files. No offset depends on this. */
#pragma once

#include "model/block.h"

/* `files` are those of shader_files(). Sets the locations of the block's types and members, and its packing. */
void block_place(Block *block, const GPtrArray *files, bool for_opengl);
