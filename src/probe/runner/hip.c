/* The HIP runtime, versions 5 to 7. It loads a raw code object. */
#include "base/path.h"
#include "probe/runner/library.h"
#include "probe/runner/module_api.h"

#include <dlfcn.h>

enum { OLDEST_MAJOR = 5, NEWEST_MAJOR = 7 };

/* HIP 6 reordered hipDeviceProp_t, and gave the call that fills it a new name. */
enum { ARCHITECTURE_AT = 396, ARCHITECTURE_AT_SINCE_6 = 1160, ARCHITECTURE_SIZE = 256, PROPERTIES_SIZE = 8192 };
#define PROPERTIES_SINCE_6 "hipGetDevicePropertiesR0600"

static struct {
    const char *(*error_name)(int status);
    int (*version)(int *version);
    int (*properties)(void *properties, int device);
    int (*set_device)(int device);
} hip;

static const char *error_name(int status)
{
    return hip.error_name(status);
}

static const ModuleApi api = {
    "HIP",
    {
        [CALL_INIT] = "hipInit",
        [CALL_COUNT_DEVICES] = "hipGetDeviceCount",
        [CALL_GET_DEVICE] = "hipDeviceGet",
        [CALL_GET_NAME] = "hipDeviceGetName",
        [CALL_LOAD] = "hipModuleLoadDataEx",
        [CALL_GET_FUNCTION] = "hipModuleGetFunction",
        [CALL_ALLOCATE] = "hipMalloc",
        [CALL_UPLOAD] = "hipMemcpyHtoD",
        [CALL_LAUNCH] = "hipModuleLaunchKernel",
        [CALL_WAIT] = "hipDeviceSynchronize",
        [CALL_DOWNLOAD] = "hipMemcpyDtoH",
        [CALL_FREE] = "hipFree",
    },
    error_name,
};

static const char *chosen_library;

void hip_choose_library(const char *path)
{
    chosen_library = path;
}

const char *hip_chosen_library(void)
{
    return chosen_library;
}

/* The runtime's file in a ROCm install, or NULL. */
static const char *library_under(const char *root)
{
    static const char *const folders[] = {"lib", "lib64", "lib/x86_64-linux-gnu"};
    for (int major = NEWEST_MAJOR; major >= OLDEST_MAJOR; major--) {
        for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
            const char *path = intern_format("%s/%s/libamdhip64.so.%d", root, folders[i], major);
            if (path_exists(path))
                return path;
        }
    }
    return NULL;
}

static void *open_file(const char *path, GError **error)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        (void)FAIL(error, "the HIP runtime %s does not load: %s", path, dlerror());
    return library;
}

/* A runtime that kabicheck or ROCM_PATH names is never replaced by another. */
static void *open_library(Opened *device, GError **error)
{
    if (chosen_library)
        return open_file(chosen_library, error);
    const char *root = g_getenv("ROCM_PATH");
    if (root && *root) {
        const char *path = library_under(root);
        if (path)
            return open_file(path, error);
        device->absent = true;
        (void)FAIL(error, "there is no HIP runtime (ROCM_PATH is '%s', which has no libamdhip64 of version 5, 6 or 7)",
                   root);
        return NULL;
    }
    for (int major = NEWEST_MAJOR; major >= OLDEST_MAJOR; major--) {
        void *library = dlopen(intern_format("libamdhip64.so.%d", major), RTLD_NOW);
        if (library)
            return library;
    }
    const char *usual = library_under("/opt/rocm");
    if (usual)
        return open_file(usual, error);
    device->absent = true;
    (void)FAIL(error, "there is no HIP runtime (no libamdhip64 of version 5, 6 or 7 loads)");
    return NULL;
}

static bool open_device(Opened *device, GError **error)
{
    void *library = open_library(device, error);
    if (!library)
        return false;
    bool since_6 = dlsym(library, PROPERTIES_SINCE_6) != NULL;
    const Symbol symbols[] = {
        {"hipGetErrorName", &hip.error_name},
        {"hipRuntimeGetVersion", &hip.version},
        {since_6 ? PROPERTIES_SINCE_6 : "hipGetDeviceProperties", &hip.properties},
        {"hipSetDevice", &hip.set_device},
    };
    int handle = 0, version = 0;
    g_autofree char *properties = g_malloc0(PROPERTIES_SIZE);
    if (!library_bind(library, symbols, G_N_ELEMENTS(symbols), error) ||
        !module_open(&api, library, &handle, device, error) ||
        !module_succeeded("hipRuntimeGetVersion", hip.version(&version), error) ||
        !module_succeeded("hipGetDeviceProperties", hip.properties(properties, 0), error))
        return false;
    device->driver = intern_format("%d.%d.%d", version / 10000000, version / 100000 % 100, version % 100000);
    device->architecture =
        intern_span(properties + (since_6 ? ARCHITECTURE_AT_SINCE_6 : ARCHITECTURE_AT), ARCHITECTURE_SIZE);
    if (!text_matches(device->architecture, "\\Agfx\\w+(:[-+\\w]+)*\\z"))
        return FAIL(error, "HIP %s names no architecture where kabicheck-probe looks for it", device->driver);
    return module_succeeded("hipSetDevice", hip.set_device(0), error);
}

const Backend hip_backend = {"hip", open_device, module_load, module_launch};
