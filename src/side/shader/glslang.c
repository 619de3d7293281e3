#include "side/shader/glslang.h"

#include "base/path.h"
#include "base/scratch.h"
#include "jobs/cache.h"
#include "jobs/dependencies.h"

#define COPY_NAME "kabicheck-shader.glsl"

/* The first byte of a cached result. */
enum { ACCEPTED = '+', REFUSED = '-' };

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

static void add_arguments(const GlslangJob *job, GPtrArray *arguments)
{
    static const char *const environments[] = {
        [GLSLANG_VULKAN] = "vulkan1.2", [GLSLANG_VULKAN_1_3] = "vulkan1.3", [GLSLANG_OPENGL] = "opengl"};
    const View *view = job->shader->view;
    strings_add(arguments, job->tool, "-S", job->stage, "--quiet", NULL);
    if (job->target == GLSLANG_PREPROCESS)
        strings_add(arguments, "-E", view->side->architecture ? "-UVULKAN" : "-DVULKAN=100", NULL);
    else
        strings_add(arguments, "--target-env", environments[job->target], "--auto-map-bindings", "--auto-map-locations",
                    "-o", "product", NULL);
    FOR_EACH (const char, flag, view->side->flags)
        if (text_matches(flag, "\\A-[DU]\\w"))
            strings_add(arguments, flag, NULL);
    strings_add(arguments, COPY_NAME, NULL);
}

static GBytes *run_in_folder(const GlslangJob *job, const char *folder, GError **error)
{
    g_auto(Command) command = {.arguments = g_ptr_array_new(), .folder = folder};
    g_auto(Output) output = {0};
    add_arguments(job, command.arguments);
    if (!scratch_write(folder, COPY_NAME, job->text, error) || !process_run(&command, &output, error))
        return NULL;
    g_autoptr(GString) result = g_string_append_c(g_string_new(""), output.status ? REFUSED : ACCEPTED);
    if (output.status) {
        g_autofree char *said = g_strconcat(output.err->str, output.out->str, NULL);
        const char *line = text_capture(said, "^ERROR: (.*\\S)");
        if (!line)
            line = intern_format("glslang ended with status %d: %s", output.status, text_capture(said, "\\A(.*)"));
        g_string_append_len(result, line, (gssize)strlen(line) + 1);
    } else if (job->target == GLSLANG_PREPROCESS) {
        g_string_append_len(result, output.out->str, (gssize)output.out->len + 1);
    } else {
        g_autofree char *product = NULL;
        size_t size = 0;
        if (!g_file_get_contents(path_join(folder, "product"), &product, &size, error))
            return NULL;
        g_string_append_len(result, product, (gssize)size);
    }
    return g_string_free_to_bytes(g_steal_pointer(&result));
}

static GBytes *work(void *context, GBytes **dependencies, GError **error)
{
    const GlslangJob *job = context;
    int64_t started = g_get_real_time();
    const char *folder = scratch_folder(error);
    if (!folder)
        return NULL;
    GBytes *result = run_in_folder(job, folder, error);
    scratch_release(folder);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    if (result)
        *dependencies =
            dependencies_collect(&(Inputs){.own = none, .system = none, .folders = none, .started = started});
    return result;
}

void glslang_result_clear(GlslangResult *result)
{
    g_bytes_unref(result->product);
    *result = (GlslangResult){0};
}

/* "/a/b.glsl:3: 'x' : undeclared identifier" */
static void read_refusal(const char *said, GlslangResult *result)
{
    const char *file = text_capture(said, "\\A(.+?):\\d+: ");
    result->refusal = file ? text_capture(said + strlen(file), "\\A:\\d+: (.*)") : intern(said);
    result->line = file ? (unsigned)g_ascii_strtoull(said + strlen(file) + 1, NULL, 10) : 0;
    result->file = file && g_path_is_absolute(file) ? path_real(file) : NULL;
}

bool glslang_run(const GlslangJob *job, GlslangResult *result, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, job->text, -1);
    strings_add(parts, "glslang run", file_stamp(job->tool), job->shader->view->file, digest, NULL);
    add_arguments(job, parts);
    g_autoptr(GBytes) stored = cache_get(parts, work, (void *)job, error);
    glslang_result_clear(result);
    if (!stored)
        return false;
    const char *data = g_bytes_get_data(stored, NULL);
    if (*data == REFUSED)
        read_refusal(data + 1, result);
    else
        result->product = g_bytes_new_from_bytes(stored, 1, g_bytes_get_size(stored) - 1);
    return true;
}
