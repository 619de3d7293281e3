#include "side/hlsl/preprocess.h"

#include "base/path.h"
#include "base/scratch.h"
#include "jobs/cache.h"
#include "jobs/dependencies.h"
#include "side/c/harness.h"
#include "side/flags.h"

/* The first byte of a cached result. */
enum { ACCEPTED = '+', REFUSED = '-' };

typedef struct {
    const GPtrArray *arguments, *files, *folders;
    const char *text;
} HlslTextJob;

static GPtrArray *folders_of(const Side *side, const char *shader)
{
    GPtrArray *folders = g_ptr_array_new();
    strings_add(folders, path_folder(shader), NULL);
    FOR_EACH (const char, flag, side->flags)
        if (flag_folder(flag))
            strings_add_once(folders, flag_folder(flag));
    g_autoptr(Side) around = side_copy(side);
    side_search_around(around, shader);
    FOR_EACH (const char, folder, around->last_folders)
        strings_add_once(folders, folder);
    return folders;
}

WindowsIncludes hlsl_includes(const char *path, const Side *side)
{
    g_autoptr(GPtrArray) folders = folders_of(side, path);
    g_autoptr(GPtrArray) no_system = g_ptr_array_new();
    return windows_includes(path, folders, no_system);
}

static GBytes *run_in(const HlslTextJob *job, const char *folder, GError **error)
{
    const char *source = scratch_write(folder, "kabicheck-shader.hlsl", job->text, error);
    g_auto(Command) command = {.arguments = g_ptr_array_copy((GPtrArray *)job->arguments, NULL, NULL)};
    g_auto(Output) output = {0};
    strings_add(command.arguments, source, NULL);
    if (!source || !process_run(&command, &output, error))
        return NULL;
    GString *result = output.status ? g_steal_pointer(&output.err) : g_steal_pointer(&output.out);
    return g_string_free_to_bytes(g_string_prepend_c(result, output.status ? REFUSED : ACCEPTED));
}

static GBytes *work(void *context, GBytes **dependencies, GError **error)
{
    const HlslTextJob *job = context;
    int64_t started = g_get_real_time();
    const char *folder = scratch_folder(error);
    if (!folder)
        return NULL;
    GBytes *result = run_in(job, folder, error);
    scratch_release(folder);
    if (!result || *(const char *)g_bytes_get_data(result, NULL) == REFUSED)
        return result;
    /* A macro may name an include, which then only the line markers show. */
    g_autoptr(GPtrArray) marked = g_ptr_array_new();
    g_autoptr(GPtrArray) own = g_ptr_array_copy((GPtrArray *)job->files, NULL, NULL);
    text_capture_all(g_bytes_get_data(result, NULL), "^# 1 (\"/.*\") 1", marked);
    FOR_EACH (const char, quoted, marked) {
        g_autofree char *path = g_strcompress(intern_span(quoted + 1, strlen(quoted) - 2));
        strings_add_once(own, path_real(path));
    }
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    *dependencies =
        dependencies_collect(&(Inputs){.own = own, .system = none, .folders = job->folders, .started = started});
    return result;
}

static void add_definitions(const Side *side, GPtrArray *arguments)
{
    /* DXC's own. Headers that C++ shares tell the languages apart by them. */
    strings_add(arguments, "-D__hlsl_dx_compiler=1", "-D__HLSL_VERSION=2021", NULL);
    if (side->architecture == intern("spirv"))
        strings_add(arguments, "-D__spirv__=1", NULL);
    if (strings_contain(side->flags, "-enable-16bit-types"))
        strings_add(arguments, "-D__HLSL_ENABLE_16_BIT=1", NULL);
    FOR_EACH (const char, flag, side->flags)
        if (flag_is(flag, FLAG_MACRO | FLAG_INCLUDES))
            strings_add(arguments, flag, NULL);
}

static const char *first_error(const char *errors)
{
    const char *line = text_capture(errors, "^(.*error: .*)$"), *path = text_capture(line, "\\A(/.+?):\\d+:");
    if (!line)
        return text_capture(errors, "\\A(.*)");
    return path ? intern_format("%s%s", path_relative(path_real(path)), line + strlen(path)) : line;
}

GBytes *hlsl_preprocess(const Side *side, const WindowsIncludes *includes, const char *text, GError **error)
{
    const char *shader = includes->files->pdata[0];
    g_autoptr(GPtrArray) folders = folders_of(side, shader);
    g_autoptr(GPtrArray) arguments = g_ptr_array_copy(side->compiler->command, NULL, NULL);
    strings_add(arguments, "-E", "-x", "c", "-undef", "-nostdinc", "-Wno-everything", "-fno-crash-diagnostics", NULL);
    windows_includes_add_arguments(includes, arguments);
    add_definitions(side, arguments);
    FOR_EACH (const char, folder, folders)
        strings_add(arguments, "-I", folder, NULL);
    g_autoptr(GPtrArray) only = g_ptr_array_new();
    strings_add(only, shader, NULL);
    HlslTextJob job = {.arguments = arguments, .files = includes->files, .folders = folders};
    job.text = text ? intern_format("%s%s", harness_line(shader, 1), text) : harness_includes(only, error);
    if (!job.text)
        return NULL;
    g_autoptr(GPtrArray) parts = g_ptr_array_copy(arguments, NULL, NULL);
    strings_add(parts, side->compiler->stamp, job.text, NULL);
    g_autoptr(GBytes) result = cache_get(parts, work, &job, error);
    if (!result)
        return NULL;
    const char *data = g_bytes_get_data(result, NULL);
    if (*data == ACCEPTED)
        return g_bytes_new_from_bytes(result, 1, g_bytes_get_size(result) - 1);
    (void)FAIL(error, "%s", first_error(data + 1));
    return NULL;
}
