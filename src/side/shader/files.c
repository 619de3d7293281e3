#include "side/shader/files.h"

#include "side/flags.h"
#include "side/shader/texts.h"
#include "text/include_path.h"

static void add_included(ShaderFiles *shader)
{
    /* glslang searches the folder of each includer, the innermost first. */
    g_autoptr(GPtrArray) searched = g_ptr_array_copy(shader->folders, NULL, NULL);
    for (unsigned i = 0; i < shader->files->len; i++) {
        const char *folder = path_folder(shader->files->pdata[i]);
        g_autoptr(GPtrArray) operands = g_ptr_array_new();
        g_ptr_array_insert(searched, 0, (void *)folder);
        text_capture_all(shader_file_text(shader, i), "^[ \\t]*#[ \\t]*include[ \\t]*(.*)", operands);
        FOR_EACH (const char, operand, operands) {
            const char *included = include_file(include_name(operand), folder, searched);
            if (source_get(included))
                strings_add_once(shader->files, included);
        }
    }
}

ShaderFiles *shader_files_new(const View *view)
{
    char *text = shader_text_of(view);
    if (!text)
        return NULL;
    ShaderFiles *shader = g_new(ShaderFiles, 1);
    *shader = (ShaderFiles){.view = view, .text = text, .folders = g_ptr_array_new(), .files = g_ptr_array_new()};
    FOR_EACH (const char, flag, view->side->flags)
        if (flag_folder(flag))
            strings_add_once(shader->folders, flag_folder(flag));
    FOR_EACH (const char, folder, view->side->found_folders)
        strings_add_once(shader->folders, folder);
    strings_add(shader->files, view->file, NULL);
    add_included(shader);
    return shader;
}

void shader_files_free(ShaderFiles *shader)
{
    g_free(shader->text);
    g_ptr_array_unref(shader->folders);
    g_ptr_array_unref(shader->files);
    g_free(shader);
}

const char *shader_file_text(const ShaderFiles *shader, unsigned index)
{
    return index ? source_get(shader->files->pdata[index])->text : shader->text;
}

Location shader_locate(const ShaderFiles *shader, unsigned index, const char *at)
{
    const Source *source = source_get(shader->files->pdata[index]);
    size_t offset = (size_t)(at - shader_file_text(shader, index));
    unsigned line = source_line_of(source, offset);
    return (Location){
        .file = source->path, .line = line, .column = (unsigned)(offset - source_offset(source, line)) + 1};
}

bool shader_files_match(const ShaderFiles *shader, const char *expression)
{
    for (unsigned i = 0; i < shader->files->len; i++)
        if (text_matches(shader_file_text(shader, i), expression))
            return true;
    return false;
}

static const struct {
    const char *stage;
    const char *word; /* in a file's name, a tag or a #pragma */
    const char *code;
} stages[] = {
    {"comp", "cs|csh|compute", "\\blocal_size_x"},
    {"tesc", "tcs|tess\\w*control", "\\(\\s*vertices\\s*="},
    {"tese", "tes|tess\\w*eval\\w*", "\\bgl_TessCoord\\b"},
    {"geom", "gs|gsh|geometry", "\\bEmitVertex\\b"},
    {"vert", "vs|vsh|glslv|vertex", "\\bgl_Position\\s*[=.]"},
    {"frag", "fs|fsh|glslf|fragment|pixel", "\\bout\\s+(\\w+p\\s+)?\\w*vec4\\s+\\w+\\s*;|\\bgl_Frag|\\bdiscard\\b"},
};

const char *shader_named_stage(const ShaderFiles *shader)
{
    const View *view = shader->view;
    const char *name = view->text ? NULL : path_name(view->file);
    const char *stage = text_capture(name, "[._-](" SHADER_STAGES ")(?:\\.glsl)?\\z");
    if (stage)
        return stage;
    const char *word = view->text
                           ? text_capture(view->text, "\\A[ \\t]*[-#[@].*?(\\w+)(?<!shader|type|stage|pragma)\\b")
                           : text_capture(name, "\\.(\\w+?)(?:\\.glsl)?\\z");
    if (strstr(shader->text, "shader_stage"))
        word = text_capture(shader->text, "#\\s*pragma\\s+shader_stage\\s*\\(\\s*(\\w+)");
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        if (text_matches(word, intern_format("(?i)\\A(%s|%s)\\z", stages[i].stage, stages[i].word)))
            return stages[i].stage;
    return NULL;
}

const char *shader_stage(const ShaderFiles *shader, const char *code)
{
    const char *stage = shader_named_stage(shader);
    for (size_t i = 0; i < G_N_ELEMENTS(stages) && !stage; i++)
        if (code ? text_matches(code, stages[i].code) : shader_files_match(shader, stages[i].code))
            stage = stages[i].stage;
    return stage;
}
