/* What a shader's name and text show without a compiler. Paths are absolute and interned. */
#pragma once

#include "base/path.h"
#include "side/shader/languages.h"
#include "text/source.h"

#define SHADER_EXTENSIONS SHADER_STAGES "|spv|spirv|glsl|vs|fs|gs|vsh|fsh|gsh|csh|tcs|tes"

/* By its name, or else by its first bytes. */
bool shader_is_binary(const char *path);
/* glslang takes HLSL too, but lays it out as DXC does not. */
bool shader_is_other_language(const Source *source);
/* Whether glslang can be asked: it is no other language, and no part of another shader. */
bool shader_is_whole_glsl(const Source *source);
/* The shader first, then what it includes in any branch. `folders` are those of -I. */
GPtrArray *shader_files(const char *path, const GPtrArray *folders);
/* Whether the code of any of the files matches the pattern. */
bool shader_files_match(const GPtrArray *files, const char *expression);
/* As glslang names it: "vert". A guess if neither the name nor a #pragma tells, which no layout depends on. */
const char *shader_stage(const GPtrArray *files);
