#include "side/shader/glsl.h"

#include "side/shader/declarations.h"
#include "side/shader/glslang.h"
#include "side/shader/places.h"
#include "side/shader/spirv.h"
#include "text/source.h"

#define DEFINITIONS_ADVICE                                                                                          \
    "if the build gives the shader definitions or include folders, give them too, as 'side-flags: {glsl: [-DNAME, " \
    "-IFOLDER]}' or with --side-flag"

/* Each declaration that does not compile costs a run. */
enum { MOST_DROPPED = 24 };

typedef struct {
    GlslangJob job;
    const char *text; /* with what it includes */
    SideResult *result;
    GraphicsApi api;
    bool knows_stage;
} GlslReading;

/* SPIR-V needs GLSL 330, or 310 for OpenGL ES. The rules of std140 are the same in older versions. */
static const char *usable_version(const char *written)
{
    uint64_t number = g_ascii_strtoull(written, NULL, 10);
    if (strstr(written, "es") || number == 100)
        return number < 310 ? "310 es" : written;
    return number < 330 ? "330" : written;
}

static char *without(const char *text, const char *expression)
{
    return g_regex_replace_literal(pattern(expression), text, -1, 0, "", 0, NULL);
}

/* A program may add the #version as it runs, and an included file may have it. Lines keep their numbers. */
static char *text_to_compile(const char *text)
{
    const char *version = text_capture(text, "^[ \\t]*#[ \\t]*version[ \\t]+(\\d+(?:[ \\t]+\\w+)?)");
    g_autofree char *rest = without(text, "^[ \\t]*#[ \\t]*version\\b[ \\t\\w]*|^[ \\t]{80,}+");
    return g_strdup_printf("#version %s\n#extension GL_GOOGLE_include_directive : enable\n#line 1\n%s\n",
                           version ? usable_version(version) : "460", rest);
}

/* "b.glsl:3: 'x' : undeclared identifier" */
static const char *describe_refusal(const ShaderFiles *shader, const GlslangResult *refused)
{
    if (!refused->line)
        return refused->refusal;
    if (refused->file)
        return intern_format("%s:%u: %s", path_relative(refused->file), refused->line, refused->refusal);
    const char *at = shader->text;
    for (unsigned line = 1; line < refused->line && strchr(at, '\n'); line++)
        at = strchr(at, '\n') + 1;
    Location place = shader_locate(shader, 0, at + strspn(at, " "));
    return intern_format("%s:%u: %s", path_relative(place.file), place.line, refused->refusal);
}

static bool read_module(const GlslReading *reading, GBytes *spirv, GError **error)
{
    if (spirv_read_blocks(g_bytes_get_data(spirv, NULL), g_bytes_get_size(spirv), reading->result->model, error))
        return true;
    g_prefix_error(error, "what glslang made of it cannot be read: ");
    return false;
}

/* For the host's API. If that is not known, a shader that is not Vulkan's is tried as OpenGL's. */
static bool compile_whole(GlslReading *reading, GlslangResult *compiled, GError **error)
{
    GlslangJob job = reading->job;
    g_autofree char *text = text_to_compile(reading->text);
    job.text = text;
    job.target = reading->api == GRAPHICS_OPENGL ? GLSLANG_OPENGL : GLSLANG_VULKAN;
    if (!glslang_run(&job, compiled, error))
        return false;
    /* An older glslang does not know Vulkan 1.3, which a few extensions need. */
    if (text_matches(compiled->refusal, "targeted SPIR-V version"))
        job.target = GLSLANG_VULKAN_1_3;
    else if (text_matches(compiled->refusal, "Vulkan") && job.target == GLSLANG_VULKAN)
        job.target = GLSLANG_OPENGL;
    else
        return true;
    if (job.target == GLSLANG_OPENGL)
        reading->api = GRAPHICS_OPENGL;
    return glslang_run(&job, compiled, error);
}

/* Without the lines that are a tool's, and with no extension required. */
static bool preprocess(const GlslReading *reading, GlslangResult *preprocessed, GError **error)
{
    GlslangJob job = reading->job;
    g_autofree char *plain = without(
        reading->text,
        "^[ \\t]*(@|#(?![ \\t]*(version|define|undef|if|ifdef|ifndef|elif|else|endif|include|extension|line)\\b)).*");
    g_autofree char *lenient = g_regex_replace_literal(pattern(":\\s*require\\b"), plain, -1, 0, ": enable", 0, NULL);
    g_autofree char *text = text_to_compile(lenient);
    job.text = text;
    job.target = GLSLANG_PREPROCESS;
    if (!glslang_run(&job, preprocessed, error))
        return false;
    if (!preprocessed->product)
        reading->result->advice = DEFINITIONS_ADVICE;
    return preprocessed->product || FAIL(error, "%s", describe_refusal(job.shader, preprocessed));
}

/* With no function compiled, a member counts as used if one has its name. A piece of a shader may have no function. */
static void mark_uses(const Model *model, GHashTable *words)
{
    bool uses_all = !g_hash_table_contains(words, intern("main"));
    FOR_EACH (Type, type, model->types)
        FOR_EACH_VALUE (Member, member, type->members)
            if (uses_all ? !name_is_padding(member->name) : g_hash_table_contains(words, member->name))
                member->used = USED_WHOLE;
    FOR_EACH_VALUE (Block, block, model->blocks)
        if (uses_all || g_hash_table_contains(words, block->variable))
            block->used = USED_WHOLE;
}

/* `buffer Data { ELEMENT data[]; }` is how one shader serves numbers of several types. No struct fills it. */
static bool is_buffer_of_any_numbers(const ShaderDeclaration *declaration, const ShaderFiles *shader)
{
    const char *element = text_capture(declaration->text, "buffer \\w+ \\{ ([A-Z][A-Z\\d_]*) \\w+ \\[ \\] ; \\}");
    return element && !shader_files_match(shader, intern_format("\\b(struct|define)\\s+%s\\b", element));
}

static void drop_declaration(ShaderDeclarations *found, const GlslangResult *refused, GArray *unread)
{
    const ShaderDeclaration *declaration = &g_array_index(found->declarations, ShaderDeclaration, refused->line - 1);
    Block block = {.kind = declaration->is_input ? BLOCK_VERTEX_INPUT : BLOCK_UNIFORM,
                   .name = declaration->block,
                   .binding = NOT_CONSTANT,
                   .problem = "its declaration does not compile",
                   .remedy = intern_format("glslang says %s; " DEFINITIONS_ADVICE, refused->refusal)};
    if (block.name)
        g_array_append_val(unread, block);
    g_array_remove_index(found->declarations, refused->line - 1);
}

static bool read_declarations(GlslReading *reading, GError **error)
{
    g_auto(GlslangResult) compiled = {0};
    if (!preprocess(reading, &compiled, error))
        return false;
    GlslangJob job = reading->job;
    const char *code = g_bytes_get_data(compiled.product, NULL), *stage = shader_stage(job.shader, code);
    reading->knows_stage = stage != NULL;
    job.stage = stage ? stage : "vert";
    job.target = GLSLANG_VULKAN;
    g_auto(ShaderDeclarations) found = shader_declarations(code, g_strcmp0(stage, "vert") == 0);
    for (unsigned i = found.declarations->len; i-- > 0;)
        if (is_buffer_of_any_numbers(&g_array_index(found.declarations, ShaderDeclaration, i), job.shader))
            g_array_remove_index(found.declarations, i);
    g_autoptr(GArray) unread = g_array_new(false, false, sizeof(Block));
    for (unsigned dropped = 0;; dropped++) {
        g_autofree char *text = shader_declarations_text(&found);
        job.text = text;
        if (!glslang_run(&job, &compiled, error))
            return false;
        if (compiled.product)
            break;
        /* The error of a declaration that does not end is on the line after it. */
        compiled.line = MIN(compiled.line, found.declarations->len);
        if (!compiled.line || dropped == MOST_DROPPED) {
            reading->result->advice = DEFINITIONS_ADVICE;
            return FAIL(error, "%s", compiled.refusal);
        }
        drop_declaration(&found, &compiled, unread);
    }
    if (!read_module(reading, compiled.product, error))
        return false;
    mark_uses(reading->result->model, found.words);
    g_array_append_vals(reading->result->model->blocks, unread->data, unread->len);
    return true;
}

static bool read_blocks(GlslReading *reading, GError **error)
{
    const ShaderFiles *shader = reading->job.shader;
    /* Where macros choose between stages, only the preprocessed text shows which this is. */
    bool is_one_stage = shader_files_match(shader, "\\bvoid\\s+main\\s*\\(") &&
                        (shader_named_stage(shader) || !text_matches(shader->text, SEVERAL_MAINS));
    g_auto(GlslangResult) compiled = {0};
    if (is_one_stage && !compile_whole(reading, &compiled, error))
        return false;
    return compiled.product ? read_module(reading, compiled.product, error) : read_declarations(reading, error);
}

bool glsl_read(const View *view, SideResult *result, GError **error)
{
    g_autoptr(ShaderFiles) shader = shader_files_new(view);
    g_autoptr(Side) side = side_copy(view->side);
    if (!shader)
        return FAIL(error, "cannot read '%s'", path_relative(view->file));
    strings_extend(result->sources, shader->files);
    if (!glslang_locate(side, error))
        return false;
    result->compiler = side->description;
    const char *stage = shader_stage(shader, NULL);
    g_autofree char *text = shader_joined_text(shader);
    GlslReading reading = {.job = {.shader = shader, .tool = side->tool, .stage = stage ? stage : "comp"},
                           .text = text,
                           .result = result,
                           .api = side->architecture ? GRAPHICS_OPENGL : GRAPHICS_VULKAN,
                           .knows_stage = stage != NULL};
    if (!read_blocks(&reading, error)) {
        g_prefix_error(error, "'%s' does not compile: ", path_relative(view->file));
        return false;
    }
    blocks_place(result->model->blocks, shader, reading.api);
    FOR_EACH_VALUE (Block, block, result->model->blocks)
        if (!reading.knows_stage)
            block->stages = 0;
    return true;
}
