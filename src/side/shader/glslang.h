/* Compiles GLSL with glslang, which is run as a program. */
#pragma once

#include "side/side.h"

typedef struct {
    GBytes *spirv;
    bool for_opengl;      /* it is no Vulkan shader */
    bool lacks_extension; /* it was refused, for an extension that this glslang does not know */
} Compiled;

/* Sets the side's tool and description. The error says what to install. */
bool glslang_locate(Side *side, GError **error);
/* The side's include folders, in their order. */
GPtrArray *glslang_folders(const Side *side);
/* `files` are those of shader_files(). The error is the compiler's first, if the shader does not compile. */
bool glslang_compile(const Side *side, const GPtrArray *files, Compiled *compiled, GError **error);
