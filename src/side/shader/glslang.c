#include "side/shader/glslang.h"

#include "base/path.h"
#include "base/scratch.h"
#include "jobs/cache.h"
#include "jobs/dependencies.h"
#include "side/flags.h"
#include "side/shader/files.h"

#define COPY_NAME "kabicheck-shader.glsl"

/* The first byte of a cached result. */
enum { FOR_VULKAN = 'V', FOR_OPENGL = 'G', REFUSED = '-' };

typedef struct {
    const Side *side;
    const GPtrArray *files;
    const char *folder;
} Job;

static GBytes *ask_version(void *context, GBytes **dependencies, GError **error)
{
    int64_t started = g_get_real_time();
    g_auto(Command) command = {.arguments = g_ptr_array_new()};
    g_auto(Output) output = {0};
    strings_add(command.arguments, context, "--version", NULL);
    if (!process_run(&command, &output, error))
        return NULL;
    const char *version = text_capture(output.out->str, "^Glslang Version: (?:\\d+:)?(\\S+)");
    if (!version) {
        (void)FAIL(error, "'%s' is not glslang", (const char *)context);
        return NULL;
    }
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    *dependencies = dependencies_collect(&(Inputs){.own = none, .system = none, .folders = none, .started = started});
    return g_bytes_new_static(version, strlen(version));
}

bool glslang_locate(Side *side, GError **error)
{
    side->tool = path_find_program(side->program ? side->program : "glslangValidator");
    if (!side->tool && !side->program)
        side->tool = path_find_program("glslang");
    if (!side->tool && side->program)
        return FAIL(error, "the compiler '%s' was not found", side->program);
    if (!side->tool)
        return FAIL(error, "glslang was not found on PATH; install glslang-tools or the Vulkan SDK");
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    strings_add(parts, "glslang version", side->tool, file_stamp(side->tool), NULL);
    g_autoptr(GBytes) version = cache_get(parts, ask_version, (void *)side->tool, error);
    if (!version)
        return false;
    side->description = intern_format("glslang %s", (const char *)g_bytes_get_data(version, NULL));
    side->target = "spirv";
    return true;
}

GPtrArray *glslang_folders(const Side *side)
{
    GPtrArray *folders = g_ptr_array_new();
    FOR_EACH (const char, flag, side->flags)
        if (flag_folder(flag))
            strings_add_once(folders, flag_folder(flag));
    FOR_EACH (const char, folder, side->found_folders)
        strings_add_once(folders, folder);
    return folders;
}

/* SPIR-V needs GLSL 330, or 310 for OpenGL ES. The rules of std140 are the same in older versions. */
static const char *usable_version(const char *written)
{
    uint64_t number = g_ascii_strtoull(written, NULL, 10);
    if (strstr(written, "es") || number == 100)
        return number < 310 ? "310 es" : written;
    return number < 330 ? "330" : written;
}

/* The shader as glslang is given it. Builds that use glslc or shaderc may #include with no #extension, a program may
 * add the #version as it runs, and a file that is only included has no main(). Lines keep their numbers. */
static char *text_to_compile(const GPtrArray *files)
{
    const Source *source = source_get(files->pdata[0]);
    const char *version = "460", *rest = source->text + (g_str_has_prefix(source->text, "\xEF\xBB\xBF") ? 3 : 0);
    unsigned line = 1;
    const Directive *first = source->directives->len ? &g_array_index(source->directives, Directive, 0) : NULL;
    if (first && g_str_equal(first->name, "version")) {
        version = usable_version(first->rest);
        line = first->line + 1;
        rest = source->text + source_offset(source, line);
    }
    return g_strdup_printf("#version %s\n#extension GL_GOOGLE_include_directive : enable\n#line %u\n%s\n%s", version,
                           line, rest, shader_files_match(files, "\\bmain\\b") ? "" : "void main() {}\n");
}

static void add_arguments(const Job *job, GPtrArray *arguments)
{
    g_autoptr(GPtrArray) folders = glslang_folders(job->side);
    strings_add(arguments, "-S", shader_stage(job->files), "--quiet", "--auto-map-bindings", "--auto-map-locations",
                intern_format("-I%s", path_folder(job->files->pdata[0])), NULL);
    FOR_EACH (const char, folder, folders)
        strings_add(arguments, intern_format("-I%s", folder), NULL);
    FOR_EACH (const char, flag, job->side->flags)
        if (text_matches(flag, "\\A-[DU]\\w"))
            strings_add(arguments, flag, NULL);
}

/* "ERROR: /a/b.glsl:3: 'x' : undeclared identifier" becomes "b.glsl:3: 'x' : undeclared identifier". */
static const char *first_error(const Job *job, const Output *output)
{
    const char *said = intern_format("%s%s", output->out->str, output->err->str);
    const char *line = text_capture(said, "^ERROR: (.*\\S)");
    if (!line)
        return intern_format("glslang ended with status %d: %s", output->status, text_capture(said, "\\A(.*)"));
    const char *file = text_capture(line, "\\A(.+?):\\d+: ");
    if (!file)
        return line;
    const char *path = g_path_is_absolute(file) ? path_real(file) : job->files->pdata[0];
    return intern_format("%s%s", path_relative(path), line + strlen(file));
}

/* Sets `*refusal` if glslang ran, and did not take the shader. */
static bool run(const Job *job, const char *target, const char **refusal, GError **error)
{
    g_auto(Command) command = {.arguments = g_ptr_array_new(), .folder = job->folder};
    g_auto(Output) output = {0};
    strings_add(command.arguments, job->side->tool, "--target-env", target, NULL);
    add_arguments(job, command.arguments);
    strings_add(command.arguments, "-o", "product", COPY_NAME, NULL);
    if (!process_run(&command, &output, error))
        return false;
    *refusal = output.status ? first_error(job, &output) : NULL;
    return true;
}

static GBytes *compile_in_folder(const Job *job, GError **error)
{
    g_autofree char *text = text_to_compile(job->files);
    const char *vulkan_refusal = NULL, *opengl_refusal = NULL;
    if (!scratch_write(job->folder, COPY_NAME, text, error) || !run(job, "vulkan1.2", &vulkan_refusal, error))
        return NULL;
    /* An older glslang does not know Vulkan 1.3, which a few extensions need. */
    if (text_matches(vulkan_refusal, "targeted SPIR-V version") && !run(job, "vulkan1.3", &vulkan_refusal, error))
        return NULL;
    if (vulkan_refusal && !run(job, "opengl", &opengl_refusal, error))
        return NULL;
    g_autoptr(GString) result = g_string_new("");
    if (opengl_refusal) {
        /* Each target complains of the other's features first. The error that is not of that kind is the user's. */
        bool is_opengl = strstr(vulkan_refusal, "Vulkan") && !strstr(opengl_refusal, "Vulkan");
        g_string_printf(result, "%c%s", REFUSED, is_opengl ? opengl_refusal : vulkan_refusal);
    } else {
        g_autofree char *product = NULL;
        size_t size = 0;
        if (!g_file_get_contents(path_join(job->folder, "product"), &product, &size, error))
            return NULL;
        g_string_append_len(g_string_append_c(result, vulkan_refusal ? FOR_OPENGL : FOR_VULKAN), product, (gssize)size);
    }
    return g_string_free_to_bytes(g_steal_pointer(&result));
}

static GBytes *work(void *context, GBytes **dependencies, GError **error)
{
    Job *job = context;
    int64_t started = g_get_real_time();
    job->folder = scratch_folder(error);
    if (!job->folder)
        return NULL;
    GBytes *result = compile_in_folder(job, error);
    scratch_release(job->folder);
    g_autoptr(GPtrArray) folders = glslang_folders(job->side);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    if (result)
        *dependencies =
            dependencies_collect(&(Inputs){.own = job->files, .system = none, .folders = folders, .started = started});
    return result;
}

bool glslang_compile(const Side *side, const GPtrArray *files, Compiled *compiled, GError **error)
{
    Job job = {side, files, NULL};
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_autofree char *text = text_to_compile(files);
    /* The current folder is in it because an error names files from there. */
    strings_add(parts, "glslang", side->tool, file_stamp(side->tool), files->pdata[0], text, path_real("."), NULL);
    add_arguments(&job, parts);
    g_autoptr(GBytes) result = cache_get(parts, work, &job, error);
    if (!result)
        return false;
    const char *data = g_bytes_get_data(result, NULL);
    compiled->lacks_extension = *data == REFUSED && strstr(data, "extension not supported");
    if (*data == REFUSED)
        return FAIL(error, "%s", data + 1);
    *compiled = (Compiled){g_bytes_new_from_bytes(result, 1, g_bytes_get_size(result) - 1), *data == FOR_OPENGL, false};
    return true;
}
