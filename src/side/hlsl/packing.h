/* Where HLSL's compilers put each member. These are the only offsets of a shader that kabicheck computes. */
#pragma once

#include "side/hlsl/syntax.h"

typedef enum {
    HLSL_FOR_DIRECT3D,
    HLSL_FOR_VULKAN,        /* dxc -spirv */
    HLSL_FOR_VULKAN_AS_DX,  /* -fvk-use-dx-layout */
    HLSL_FOR_VULKAN_AS_GL,  /* -fvk-use-gl-layout */
    HLSL_FOR_VULKAN_SCALAR, /* -fvk-use-scalar-layout */
} HlslTarget;

/* Gives the model a block for each of the shader's buffers, in their order. */
void hlsl_lay_out(const HlslShader *shader, HlslTarget target, Model *model);
