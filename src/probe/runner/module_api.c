#include "probe/runner/module_api.h"

#include "probe/bundle.h"
#include "probe/runner/library.h"

/* Both vendors use these numbers. */
enum { STATUS_STUB_LIBRARY = 34, STATUS_NO_DEVICE = 100, STATUS_INVALID_DEVICE = 101 };
enum { OPTION_ERROR_LOG = 5, OPTION_ERROR_LOG_SIZE = 6 };

enum { LONGEST_NAME = 256, LONGEST_LOG = 2048 };

/* CUDA's device address is an integer, of a pointer's size. */
static struct {
    const ModuleApi *api;
    void *module;
    int (*init)(unsigned flags);
    int (*count_devices)(int *count);
    int (*get_device)(int *device, int ordinal);
    int (*get_name)(char *name, int size, int device);
    int (*load)(void **module, const void *image, unsigned count, int *options, void **values);
    int (*get_function)(void **function, void *module, const char *name);
    int (*allocate)(void **address, size_t size);
    int (*upload)(void *address, const void *bytes, size_t size);
    int (*launch)(void *function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned shared,
                  void *stream, void **arguments, void **extra);
    int (*wait)(void);
    int (*download)(void *bytes, void *address, size_t size);
    int (*free)(void *address);
} driver;

bool module_succeeded(const char *call, int status, GError **error)
{
    const char *name = status ? driver.api->error_name(status) : NULL;
    return !status || FAIL(error, "%s failed with %s (%d)", call, name ? name : "an unknown error", status);
}

static bool called(DriverCall call, int status, GError **error)
{
    return module_succeeded(driver.api->symbols[call], status, error);
}

static bool bind(void *library, GError **error)
{
    void *const slots[CALL_COUNT] = {
        [CALL_INIT] = &driver.init,
        [CALL_COUNT_DEVICES] = &driver.count_devices,
        [CALL_GET_DEVICE] = &driver.get_device,
        [CALL_GET_NAME] = &driver.get_name,
        [CALL_LOAD] = &driver.load,
        [CALL_GET_FUNCTION] = &driver.get_function,
        [CALL_ALLOCATE] = &driver.allocate,
        [CALL_UPLOAD] = &driver.upload,
        [CALL_LAUNCH] = &driver.launch,
        [CALL_WAIT] = &driver.wait,
        [CALL_DOWNLOAD] = &driver.download,
        [CALL_FREE] = &driver.free,
    };
    for (DriverCall call = 0; call < CALL_COUNT; call++)
        if (!library_bind(library, &(Symbol){driver.api->symbols[call], slots[call]}, 1, error))
            return false;
    return true;
}

bool module_open(const ModuleApi *api, void *library, int *handle, Opened *device, GError **error)
{
    driver.api = api;
    if (!bind(library, error))
        return false;
    int count = 0;
    DriverCall last = CALL_INIT;
    int status = driver.init(0);
    if (status == 0) {
        last = CALL_COUNT_DEVICES;
        status = driver.count_devices(&count);
    }
    /* With no device, hipInit gives either of the first two, by its version. */
    device->absent = status == STATUS_NO_DEVICE || status == STATUS_INVALID_DEVICE || status == STATUS_STUB_LIBRARY ||
                     (status == 0 && count == 0);
    if (device->absent)
        return FAIL(error, "there is no %s device", api->title);
    char name[LONGEST_NAME + 1] = "";
    if (!called(last, status, error) || !called(CALL_GET_DEVICE, driver.get_device(handle, 0), error) ||
        !called(CALL_GET_NAME, driver.get_name(name, LONGEST_NAME, *handle), error))
        return false;
    device->name = intern(name);
    return true;
}

bool module_load(const json_t *program, GError **error)
{
    /* A driver may go on reading the image. */
    static GBytes *image;
    image = bundle_decode(json_object_get(program, "code"));
    char log[LONGEST_LOG + 1] = "";
    int options[] = {OPTION_ERROR_LOG, OPTION_ERROR_LOG_SIZE};
    void *values[] = {log, GSIZE_TO_POINTER(LONGEST_LOG)};
    int status = driver.load(&driver.module, g_bytes_get_data(image, NULL), G_N_ELEMENTS(options), options, values);
    g_autoptr(GError) refusal = NULL;
    const char *target = json_get_text(program, "target");
    return called(CALL_LOAD, status, &refusal) ||
           FAIL(error, "the driver refused the code for %s: %s%s%s", target ? target : "this side", refusal->message,
                *log ? ": " : "", g_strstrip(log));
}

static bool upload(void **address, const void *bytes, size_t size, GError **error)
{
    return called(CALL_ALLOCATE, driver.allocate(address, size), error) &&
           called(CALL_UPLOAD, driver.upload(*address, bytes, size), error);
}

bool module_launch(const Launch *launch, GError **error)
{
    void *function = NULL, *out = NULL, *array = NULL;
    void *arguments[] = {&out, &array, (void *)launch->pattern};
    return called(CALL_GET_FUNCTION, driver.get_function(&function, driver.module, launch->kernel), error) &&
           upload(&out, launch->out, launch->out_size, error) &&
           upload(&array, launch->pattern, launch->pattern_size, error) &&
           called(CALL_LAUNCH, driver.launch(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL), error) &&
           called(CALL_WAIT, driver.wait(), error) &&
           called(CALL_DOWNLOAD, driver.download(launch->out, out, launch->out_size), error) &&
           called(CALL_FREE, driver.free(out), error) && called(CALL_FREE, driver.free(array), error);
}
