/* What a shader's entry points say of the pipelines that it is for. `text` is preprocessed. */
#pragma once

#include "model/block.h"

/* Those that it may have, as Block.stages. Only the build says which functions are its entry points. */
unsigned hlsl_stages(const char *text);
/* As Block.root_constants, for the cbuffer at this register: from [RootSignature("CBV(b0), RootConstants(b1, ...)")].
 */
unsigned hlsl_root_constants(const char *text, int64_t slot);
