#include "probe/runner/compile.h"

#include "probe/runner/library.h"

#include <dlfcn.h>

typedef struct {
    int (*create)(void **program, const char *source, const char *name, int headers, const char **texts,
                  const char **names);
    int (*compile)(void *program, int count, const char *const *options);
    int (*log_size)(void *program, size_t *size);
    int (*log)(void *program, char *text);
    int (*code_size)(void *program, size_t *size);
    int (*code)(void *program, char *bytes);
} CompilerCalls;

static bool load(CompilerCalls *calls, const char *api, const char *library, GError **error)
{
    const char *code = g_str_equal(api, "nvrtc") ? "GetPTX" : "GetCode";
    const Symbol symbols[] = {
        {intern_format("%sCreateProgram", api), &calls->create},
        {intern_format("%sCompileProgram", api), &calls->compile},
        {intern_format("%sGetProgramLogSize", api), &calls->log_size},
        {intern_format("%sGetProgramLog", api), &calls->log},
        {intern_format("%s%sSize", api, code), &calls->code_size},
        {intern_format("%s%s", api, code), &calls->code},
    };
    if (library_bind(dlopen(library, RTLD_NOW), symbols, G_N_ELEMENTS(symbols), error))
        return true;
    g_prefix_error(error, "error: cannot load %s: ", api);
    return false;
}

GBytes *run_time_compile(const char *api, const char *library, const char *name, const char *source,
                         const char *const *options, GError **error)
{
    CompilerCalls calls;
    void *program = NULL;
    size_t size = 0;
    if (!load(&calls, api, library, error))
        return NULL;
    int status = calls.create(&program, source, name, 0, NULL, NULL);
    if (status == 0)
        status = calls.compile(program, (int)g_strv_length((char **)options), options);
    if (status == 0 && calls.code_size(program, &size) == 0) {
        g_autofree char *code = g_malloc0(size + 1);
        if (calls.code(program, code) == 0)
            return g_bytes_new_take(g_steal_pointer(&code), size);
    }
    g_autofree char *log = program && calls.log_size(program, &size) == 0 ? g_malloc0(size + 1) : NULL;
    if (!log || calls.log(program, log) != 0 || !*log) {
        (void)FAIL(error, "error: %s failed with status %d", api, status);
        return NULL;
    }
    /* hipRTC works in a folder that has another name on each run. */
    g_autofree char *steady = g_regex_replace(
        pattern("^(In file included from )?/.*?/comgr-[-\\w]+/(?:include|input)/"), log, -1, 0, "\\1", 0, NULL);
    (void)FAIL(error, "%s", steady);
    return NULL;
}
