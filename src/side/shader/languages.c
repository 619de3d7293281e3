#include "side/shader/languages.h"

#include "base/path.h"
#include "side/hlsl/provider.h"
#include "text/source.h"

#define GLSL_BLOCK "\\b(uniform|buffer)\\s+\\w+\\s*\\{\\s*(//.*\\s*)*(layout\\b|[\\w\\s]+\\s\\w+\\s*[;,[])"

/* The first row that fits is taken. Files of several languages are called a.vert, so GLSL comes last. */
static const ShaderLanguage languages[] = {
    {.name = "SPIR-V", .side = "spirv", .extensions = "spv|spirv"},
    {.name = "Slang", .extensions = "slang"},
    {.name = "Metal", .extensions = "metal", .sign = "\\bmetal_stdlib\\b|\\busing\\s+namespace\\s+metal\\b"},
    {.name = "WGSL", .extensions = "wgsl", .sign = "@(vertex|fragment|compute)\\b[^;{]*\\bfn\\s|\\bvar<uniform>"},
    {.name = "HLSL",
     .side = "hlsl",
     .vulkan_side = "hlsl:spirv",
     .files = hlsl_files,
     .crossing = "\\b([ct]buffer|ConstantBuffer|\\w*StructuredBuffer|push_constant)\\b|^\\s*#\\s*include|^(uniform\\s+)"
                 "?(float|u?int|bool|matrix)\\w*\\s+\\w+\\s*[;:[]",
     .extensions = "hlsl|hlsli|fx|fxh",
     .sign = "\\bcbuffer\\s+\\w+\\s*[:{]|:\\s*(?i:SV_)[A-Za-z]|:\\s*register\\s*\\(|\\[\\[\\s*vk::|\\[numthreads\\b"},
    {.name = "GLSL",
     .side = "glsl",
     .extensions = SHADER_STAGES "|glsl|vs|fs|gs|vsh|fsh|gsh|csh|tcs|tes|glslv|glslf|essl",
     .sign = "^\\s*#\\s*version\\s+\\d|\\bgl_(Position|Frag[A-Z]\\w+)\\b|\\blayout\\s*\\([^()]*\\)\\s*(\\w+\\s+)*"
             "(uniform|buffer|in)\\b|" GLSL_BLOCK,
     .crossing = "\\bbuffer\\b|\\buniform\\b(?![\\w\\s,\\[\\]]*[;=])|^\\s*#\\s*include|\\bconstant_id\\b"},
};

const ShaderLanguage *const spirv_language = &languages[0];
const ShaderLanguage *const glsl_language = &languages[G_N_ELEMENTS(languages) - 1];

static const ShaderLanguage *language_of_extension(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        if (path_has_extension(path, languages[i].extensions))
            return &languages[i];
    return NULL;
}

bool path_is_shader(const char *path)
{
    return language_of_extension(path) != NULL;
}

const ShaderLanguage *shader_language_of_text(const char *text)
{
    if (text_matches(text, "\\A\\s*#\\s*version\\s+\\d"))
        return glsl_language;
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        if (languages[i].sign && text_matches(text, languages[i].sign))
            return &languages[i];
    return NULL;
}

const ShaderLanguage *shader_language_of_file(const char *path)
{
    const ShaderLanguage *named = language_of_extension(path);
    const Source *source = (!named || named == glsl_language) && path_is_file(path) ? source_get(path) : NULL;
    if (!source)
        return named;
    if (g_str_has_prefix(source->text, "\x03\x02\x23\x07") || g_str_has_prefix(source->text, "\x07\x23\x02\x03"))
        return spirv_language;
    const ShaderLanguage *written = shader_language_of_text(source->code);
    return written ? written : named;
}

const char *shader_side_name(const ShaderLanguage *language, GraphicsApi api)
{
    return api == GRAPHICS_VULKAN && language->vulkan_side ? language->vulkan_side : language->side;
}
