#include "side/shader/files.h"

#include "project/tree.h"
#include "side/flags.h"
#include "side/shader/texts.h"
#include "text/include_path.h"

#define INCLUDE "^[ \\t]*#[ \\t]*(?:pragma[ \\t]+)?include[ \\t(]*[\"<]?/?([^\\s\">);]*(?:[ \\w.-]+(?=[\">]))?).*"

/* With includes that have no guards, a text can double at each level. */
enum { MOST_JOINED_BYTES = 4 << 20 };

/* Many programs do the including themselves, with any brackets or none, and from their own root. */
static const char *included_file(const ShaderFiles *shader, const char *includer, const char *name)
{
    g_autoptr(GPtrArray) searched = g_ptr_array_new();
    for (unsigned i = shader->files->len; i-- > 0;)
        strings_add_once(searched, path_folder(shader->files->pdata[i]));
    strings_extend(searched, shader->folders);
    const char *root = tree_checkout(path_folder(includer));
    for (const char *folder = path_folder(includer); folder != root && strlen(folder) > 1; folder = path_folder(folder))
        strings_add(searched, path_folder(folder), NULL);
    const char *file = include_file((IncludeName){name, true}, path_folder(includer), searched);
    return source_get(file) ? file : NULL;
}

static void add_included(ShaderFiles *shader)
{
    for (unsigned i = 0; i < shader->files->len; i++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        text_capture_all(shader_file_text(shader, i), INCLUDE, names);
        FOR_EACH (const char, name, names) {
            const char *included = included_file(shader, shader->files->pdata[i], name);
            if (included)
                strings_add_once(shader->files, included);
        }
    }
}

/* `open` are the files that are being included, and those that have a `#pragma once` and have been. */
static void join_file(const ShaderFiles *shader, const char *file, const char *text, GPtrArray *open, GString *joined)
{
    g_auto(GStrv) lines = g_strsplit(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), "\n", -1);
    const char *own_name = file == shader->view->file ? "0" : intern_format("\"%s\"", file);
    strings_add(open, file, NULL);
    for (unsigned i = 0; lines[i]; i++) {
        const char *name = strstr(lines[i], "include") ? text_capture(lines[i], INCLUDE) : NULL;
        const char *included = name && joined->len < MOST_JOINED_BYTES ? included_file(shader, file, name) : NULL;
        if (included && !strings_contain(open, included)) {
            g_string_append_printf(joined, "#line 1 \"%s\"\n", included);
            join_file(shader, included, source_get(included)->text, open, joined);
            g_string_append_printf(joined, "#line %u %s\n", i + 2, own_name);
        } else {
            g_string_append_printf(joined, "%s\n", included ? "" : lines[i]);
        }
    }
    if (!text_matches(text, "^[ \\t]*#[ \\t]*pragma[ \\t]+once"))
        g_ptr_array_remove(open, (void *)file);
}

char *shader_joined_text(const ShaderFiles *shader)
{
    GString *joined = g_string_new("");
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    join_file(shader, shader->view->file, shader->text, open, joined);
    return g_string_free(joined, false);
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
