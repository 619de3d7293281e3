/* The languages of shaders: how a file or a text of each is recognised, and which side reads it. That side's provider
 * gives a model with Blocks, of the text that shader_text_of() gives for its view. The side's architecture is "opengl"
 * if the host is OpenGL's. */
#pragma once

#include "model/upload.h"
#include "side/side.h"

#define SHADER_STAGES "vert|frag|comp|geom|tesc|tese|mesh|task|rgen|rchit|rahit|rmiss|rint|rcall"

typedef struct {
    const char *name;        /* "GLSL" */
    const char *side;        /* that reads it; NULL if none does */
    const char *vulkan_side; /* that does so for a host of Vulkan's; NULL if it is the same */
    const char *extensions;  /* "hlsl|hlsli" */
    const char *sign;        /* a pattern for code that no later row's language has, nor C++; NULL for none */
    const char *crossing;    /* a pattern for code that may have a block; NULL for any */
    /* The shader and all that it may include, if it does not include as GLSL does; else NULL. */
    GPtrArray *(*files)(const char *path, const Side *side);
} ShaderLanguage;

/* By the file's extension alone. */
bool path_is_shader(const char *path);
/* By its first bytes or its code, and else by its extension. NULL if it is no shader. */
const ShaderLanguage *shader_language_of_file(const char *path);
/* Of a string in a host's source. NULL if it is no shader, and no piece of one. */
const ShaderLanguage *shader_language_of_text(const char *text);
/* NULL if none reads the language. */
const char *shader_side_name(const ShaderLanguage *language, GraphicsApi api);

extern const ShaderLanguage *const spirv_language, *const glsl_language;
