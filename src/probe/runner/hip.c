/* The HIP runtime, versions 5 to 7. It loads a raw code object. */
#include "probe/runner/library.h"
#include "probe/runner/module_api.h"

#include <dlfcn.h>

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

static void *open_library(void)
{
    const char *root = g_getenv("ROCM_PATH");
    const char *folders[] = {root && *root ? intern_format("%s/lib/", root) : "", "", "/opt/rocm/lib/"};
    void *library = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        for (int version = 7; version >= 5 && !library; version--)
            library = dlopen(intern_format("%slibamdhip64.so.%d", folders[i], version), RTLD_NOW);
    return library;
}

static bool open_device(Opened *device, GError **error)
{
    void *library = open_library();
    device->absent = !library;
    if (!library)
        return FAIL(error, "there is no HIP runtime (no libamdhip64 of version 5, 6 or 7 loads)");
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
