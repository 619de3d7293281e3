/* The host of a shader is only scanned, for its structs and its flow. An error outside a struct does not keep it from
 * being laid out, so a source can be checked where its SDK or its generated headers are absent. */
#include "side/shader/provider.h"

#include "base/path.h"
#include "follow/graphics_sources.h"
#include "model/fact.h"
#include "side/c/harness.h"
#include "side/c/jobs.h"
#include "side/c/toolchain/windows.h"
#include "side/flags.h"
#include "side/shader/languages.h"
#include "text/source.h"

/* clang drops a call whose types it lacks. Where a loader such as volk or glad is missing, the API's own headers may be
 * installed, and they declare the same. */
static const struct {
    const char *call;   /* in the source */
    const char *header; /* that declares it, as any loader calls it */
    const char *text;
} api_headers[] = {
    {"\\bvk[A-Z]\\w+\\s*\\(|\\bVk[A-Z]", "/vulkan_core\\.h$",
     "#if __has_include(<vulkan/vulkan.h>)\n#include <vulkan/vulkan.h>\n#endif\n"},
    {"\\bgl[A-Z]\\w+\\s*\\(", "(?i)/(glad|glew|gl3w|glcorearb|gl[23]\\d?|gl_generated|\\w*loader|glad/gl\\w*)\\.h$",
     "#if __has_include(<GL/gl.h>)\n#define GL_GLEXT_PROTOTYPES 1\n#include <GL/gl.h>\n#endif\n"},
};

static const char *lacking_api_header(const View *view, const Inventory *inventory)
{
    const Source *source = inventory->missing->len ? source_get(view->file) : NULL;
    g_autoptr(GPtrArray) read = g_ptr_array_copy(inventory->own, NULL, NULL);
    strings_extend(read, inventory->system);
    for (size_t i = 0; source && i < G_N_ELEMENTS(api_headers); i++) {
        bool was_read = false;
        FOR_EACH (const char, file, read)
            was_read |= text_matches(file, api_headers[i].header);
        if (!was_read && text_matches(source->code, api_headers[i].call))
            return api_headers[i].text;
    }
    return NULL;
}

static Inventory *scan(const View *view, Side *side, GError **error)
{
    if (!side_locate(side, error))
        return NULL;
    side_search_around(side, view->file);
    /* Many a program for OpenGL or Vulkan has only been built on Windows. */
    if (side->kind->toolchain != &windows_toolchain)
        windows_follow_includes(side, view->file);
    g_autoptr(GPtrArray) includes = g_ptr_array_new();
    FOR_EACH (const char, flag, side->flags)
        if (flag_included_file(flag))
            strings_add(includes, flag_included_file(flag), NULL);
    strings_add(includes, view->file, NULL);
    ScanJob job = {.text = harness_includes(includes, error), .bodies = true, .structs = true, .flow = true};
    g_autoptr(Inventory) inventory = job.text ? job_scan(side, &job, error) : NULL;
    const char *header = inventory ? lacking_api_header(view, inventory) : NULL;
    if (!header)
        return g_steal_pointer(&inventory);
    job.text = intern_format("%s%s", header, job.text);
    return job_scan(side, &job, error);
}

static const char *first_error(const Inventory *inventory)
{
    const char *line = text_capture(inventory->errors, "\\A(.*)"), *path = text_capture(line, "\\A(/.+?):\\d+:");
    return path ? intern_format("%s%s", path_relative(path_real(path)), line + strlen(path)) : line;
}

/* For the help of a block that has no pair. NULL if the source was read whole. */
static const char *why_little_was_seen(const HostSource *host, const char *missing_header)
{
    const Source *source = source_get(host->file);
    FOR_EACH (const Branch, branch, source ? source->branches : NULL)
        if (2 * (branch->end - branch->line) > source_line_count(source) &&
            !flow_compiles_line(host->flow, host->file, branch->last_line + 1))
            return intern_format("most of '%s' is under the condition '%s', which is false; give the build's "
                                 "definitions with -D or --build",
                                 path_relative(host->file), branch->condition);
    return missing_header
               ? intern_format("give the folder of '%s' with -I, since its absence may hide calls", missing_header)
               : NULL;
}

/* One of a unit's hosts. */
typedef struct {
    HostSource source;
    const View *view;
    SideResult *result;
} ShaderHost;

static void read_host(void *data, G_GNUC_UNUSED void *context)
{
    ShaderHost *host = data;
    SideResult *result = host->result;
    g_autoptr(Side) side = side_copy(host->view->side);
    g_autoptr(GError) error = NULL;
    g_autoptr(Inventory) inventory = scan(host->view, side, &error);
    host->source = (HostSource){.file = host->view->file, .side = side->name};
    if (!inventory) {
        result->status = SIDE_FAILED;
        result->reason = intern(error->message);
        host->source.flow = flow_new(model_new());
        return;
    }
    result->compiler = "libclang";
    result->target = side->target;
    result->c_language = !side_is_cxx(side);
    result->model = g_steal_pointer(&inventory->model);
    strings_extend(result->sources, inventory->own);
    host->source.flow = flow_from_line(inventory->flow, model_share(result->model));
    host->source.errors = inventory->errors;
    if (inventory->errors)
        result->diagnostics = first_error(inventory);
    if (inventory->missing->len)
        result->missing_header = inventory->missing->pdata[0];
    result->advice = why_little_was_seen(&host->source, result->missing_header);
}

static void host_free(void *data)
{
    flow_free((Flow *)((ShaderHost *)data)->source.flow);
    g_free(data);
}

static bool is_shader(const char *text)
{
    return strchr(text, ';') ? shader_language_of_text(text) != NULL : path_is_shader(text);
}

/* The hosts' views come first, so an upload's `source` is the index of its side. */
static void lay_out(Check *check)
{
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(host_free);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    for (unsigned i = 0; i < check->unit->views->len && file_side(check->file, i)->role == ROLE_HOST; i++) {
        ShaderHost *host = g_new(ShaderHost, 1);
        *host = (ShaderHost){.view = unit_view(check->unit, i), .result = file_side(check->file, i)};
        g_ptr_array_add(hosts, host);
        g_ptr_array_add(sources, &host->source);
    }
    parallel_each(hosts, process_jobs(), read_host, NULL);
    check->uploads = follow_uploads(sources, is_shader);
}

const Provider struct_provider = {.lay_out = lay_out};
