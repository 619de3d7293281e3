#include "side/shader/files.h"

#include "project/tree.h"
#include "side/flags.h"
#include "side/shader/texts.h"
#include "text/include_path.h"

#define INCLUDE "^[ \\t]*#[ \\t]*(?:pragma[ \\t]+)?include\\b[ \\t(]*(?|[\"<]([^\">\\n]+)|([^\\s);]+))"
#define ONCE "^[ \\t]*#[ \\t]*pragma[ \\t]+once"
#define GUARD "\\A\\W*#\\s*ifndef\\s+(\\w+)\\s*#\\s*define\\s+\\1\\b"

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
    if (!file && *name == '/')
        return included_file(shader, includer, name + 1);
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

typedef struct {
    const ShaderFiles *shader;
    GString *text;
    GPtrArray *closed; /* the files that are being included, and those with a guard that surely have been */
} Joining;

static void join_lines(Joining *joining, const char *file, const char *text, bool is_certain);

/* glslang knows no `#pragma once`, so such a file is given a guard. */
static void join_included(Joining *joining, const Source *source, bool is_certain)
{
    bool is_once = text_matches(source->code, ONCE);
    unsigned number = 0;
    g_ptr_array_find(joining->shader->files, source->path, &number);
    if (is_once)
        g_string_append_printf(joining->text, "#ifndef KABICHECK_ONCE_%1$u\n#define KABICHECK_ONCE_%1$u\n", number);
    g_string_append_printf(joining->text, "#line 1 \"%s\"\n", source->path);
    strings_add(joining->closed, source->path, NULL);
    join_lines(joining, source->path, source->text, is_certain);
    if (is_once)
        g_string_append(joining->text, "#endif\n");
    if (!is_certain || (!is_once && !text_matches(source->code, GUARD)))
        g_ptr_array_remove(joining->closed, (void *)source->path);
}

/* `is_certain` says that no condition stands around the text. */
static void join_lines(Joining *joining, const char *file, const char *text, bool is_certain)
{
    const View *view = joining->shader->view;
    const Source *source = file != view->file || !view->text ? source_get(file) : NULL;
    g_auto(GStrv) lines = g_strsplit(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), "\n", -1);
    for (unsigned i = 0; lines[i]; i++) {
        bool may_include = strstr(lines[i], "include") && joining->text->len < MOST_JOINED_BYTES &&
                           (!source || strstr(source_code_line(source, i + 1), "include"));
        const char *name = may_include ? text_capture(lines[i], INCLUDE) : NULL;
        const char *included = name ? included_file(joining->shader, file, name) : NULL;
        if (!included || strings_contain(joining->closed, included)) {
            g_string_append_printf(joining->text, "%s\n", included ? "" : lines[i]);
            continue;
        }
        join_included(joining, source_get(included), is_certain && source && !source_branch_at(source, i + 1));
        g_string_append_printf(joining->text, "#line %u %s\n", i + 2,
                               file == view->file ? "0" : intern_format("\"%s\"", file));
    }
}

char *shader_joined_text(const ShaderFiles *shader)
{
    g_autoptr(GPtrArray) closed = g_ptr_array_new();
    Joining joining = {.shader = shader, .text = g_string_new(""), .closed = closed};
    strings_add(closed, shader->view->file, NULL);
    join_lines(&joining, shader->view->file, shader->text, true);
    return g_string_free(joining.text, false);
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
