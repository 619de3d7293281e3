/* Reads the blocks of a SPIR-V module, from any compiler. Whatever the bytes, it ends with a result or an error. */
#pragma once

#include "model/block.h"

/* Adds the blocks and their types to the model. They have no place yet. False if the module is damaged. */
bool spirv_read_blocks(const void *bytes, size_t size, Model *model, GError **error);
