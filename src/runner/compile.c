#include "runner/compile.h"

#include "base/text.h"

#include <dlfcn.h>

typedef struct {
    int (*create)(void **program, const char *source, const char *name, int headers, const char **texts,
                  const char **names);
    int (*compile)(void *program, int count, const char *const *options);
    int (*log_size)(void *program, size_t *size);
    int (*log)(void *program, char *text);
    int (*code_size)(void *program, size_t *size);
    int (*code)(void *program, char *bytes);
} Calls;

static bool load(Calls *calls, const char *api, const char *library, GError **error)
{
    const char *code = g_str_equal(api, "nvrtc") ? "GetPTX" : "GetCode";
    const struct {
        const char *name;
        void *slot;
    } symbols[] = {
        {"CreateProgram", &calls->create},
        {"CompileProgram", &calls->compile},
        {"GetProgramLogSize", &calls->log_size},
        {"GetProgramLog", &calls->log},
        {intern_format("%sSize", code), &calls->code_size},
        {code, &calls->code},
    };
    void *handle = dlopen(library, RTLD_NOW);
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        void *address = handle ? dlsym(handle, intern_format("%s%s", api, symbols[i].name)) : NULL;
        if (!address)
            return FAIL(error, "error: cannot load %s: %s", api, dlerror());
        memcpy(symbols[i].slot, (void *)&address, sizeof address);
    }
    return true;
}

GBytes *run_time_compile(const char *api, const char *library, const char *name, const char *source,
                         const char *const *options, GError **error)
{
    Calls calls;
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
    if (log && calls.log(program, log) == 0 && *log)
        (void)FAIL(error, "%s", log);
    else
        (void)FAIL(error, "error: %s failed with status %d", api, status);
    return NULL;
}
