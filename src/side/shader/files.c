#include "side/shader/files.h"

#include "base/path.h"
#include "text/include_path.h"

bool shader_is_binary(const char *path)
{
    if (path_has_extension(path, "spv|spirv"))
        return true;
    const Source *source = path_is_file(path) ? source_get(path) : NULL;
    return source &&
           (g_str_has_prefix(source->text, "\x03\x02\x23\x07") || g_str_has_prefix(source->text, "\x07\x23\x02\x03"));
}

static bool has_version(const Source *source)
{
    FOR_EACH_VALUE (const Directive, directive, source->directives)
        if (g_str_equal(directive->name, "version"))
            return true;
    return false;
}

bool shader_is_other_language(const Source *source)
{
    if (path_has_extension(source->path, "hlsl|hlsli|fx|slang|metal|wgsl"))
        return true;
    return !has_version(source) &&
           text_matches(source->code,
                        "\\bcbuffer\\b|:\\s*(?i:SV_)|:\\s*register\\s*\\(|\\[\\[\\s*vk::|\\[numthreads\\b");
}

bool shader_is_whole_glsl(const Source *source)
{
    if (shader_is_other_language(source))
        return false;
    /* An OpenGL program may put the #version before the text as it runs. */
    return has_version(source) || text_matches(source->code, "\\bvoid\\s+main\\s*\\(\\s*(void\\s*)?\\)");
}

GPtrArray *shader_files(const char *path, const GPtrArray *folders)
{
    GPtrArray *files = g_ptr_array_new();
    /* glslang searches the folder of each includer, the innermost first. */
    g_autoptr(GPtrArray) searched = g_ptr_array_new();
    strings_extend(searched, folders);
    strings_add(files, path, NULL);
    FOR_EACH (const char, file, files) {
        const Source *source = source_get(file);
        if (!source)
            continue;
        g_ptr_array_insert(searched, 0, (void *)path_folder(file));
        FOR_EACH_VALUE (const Directive, directive, source->directives) {
            if (!directive_includes(directive))
                continue;
            const char *included = include_file(include_name(directive->rest), path_folder(file), searched);
            if (included)
                strings_add_once(files, included);
        }
    }
    return files;
}

bool shader_files_match(const GPtrArray *files, const char *expression)
{
    FOR_EACH (const char, file, files)
        if (source_get(file) && text_matches(source_get(file)->code, expression))
            return true;
    return false;
}

const char *shader_stage(const GPtrArray *files)
{
    static const struct {
        const char *stage, *name, *code;
    } signs[] = {
        {"comp", "\\.(cs|csh)\\b", "shader_stage\\s*\\(\\s*compute|\\blocal_size_x"},
        {"tesc", "\\.tcs\\b", "shader_stage\\s*\\(\\s*tesscontrol|\\(\\s*vertices\\s*="},
        {"tese", "\\.tes\\b", "shader_stage\\s*\\(\\s*tesseval|\\bgl_TessCoord\\b"},
        {"geom", "\\.(gs|gsh)\\b", "shader_stage\\s*\\(\\s*geometry|\\bEmitVertex\\b"},
        {"vert", "\\.(vs|vsh)\\b", "shader_stage\\s*\\(\\s*vertex|\\bgl_Position\\b"},
        {"frag", "\\.(fs|fsh)\\b", "shader_stage\\s*\\(\\s*fragment|\\bout\\s+\\w*vec4\\s+\\w+\\s*;|\\bgl_Frag"},
    };
    const char *name = path_name(files->pdata[0]);
    const char *stage = text_capture(name, "[._-](" SHADER_STAGES ")(?:\\.glsl)?\\z");
    if (stage)
        return stage;
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (text_matches(name, signs[i].name))
            return signs[i].stage;
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (shader_files_match(files, signs[i].code))
            return signs[i].stage;
    return "comp";
}
