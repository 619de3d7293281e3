/* OpenCL 1.2 and later, through the ICD loader. The device's own compiler builds the source. */
#include "probe/bundle.h"
#include "probe/runner/backend.h"
#include "probe/runner/library.h"

#include <dlfcn.h>

enum {
    CL_PLATFORM_NOT_FOUND = -1001,
    CL_DEVICE_NOT_FOUND = -1,
    CL_DEVICE_TYPE_GPU = 4,
    CL_DEVICE_TYPE_OTHERS = 2 | 8, /* processors and accelerators */
    CL_DEVICE_TYPE = 0x1000,
    CL_DEVICE_VENDOR_ID = 0x1001,
    CL_DEVICE_ADDRESS_BITS = 0x100d,
    CL_DEVICE_NAME = 0x102b,
    CL_DRIVER_VERSION = 0x102d,
    CL_DEVICE_VERSION = 0x102f,
    CL_PROGRAM_BUILD_LOG = 0x1183,
    CL_MEM_READ_WRITE_COPY = 1 | 32,
};
enum { VENDOR_ID_AMD = 0x1002, VENDOR_ID_NVIDIA = 0x10de };
enum { MOST_PLATFORMS = 32, LONGEST_TEXT = 1024, LONGEST_LOG = 2000 };

static struct {
    void *device, *context, *queue, *program;
    int (*platforms)(unsigned most, void **platforms, unsigned *count);
    int (*devices)(void *platform, uint64_t type, unsigned most, void **devices, unsigned *count);
    int (*device_info)(void *device, unsigned name, size_t size, void *value, size_t *needed);
    void *(*create_context)(const void *properties, unsigned count, void **devices, void *notify, void *data,
                            int *status);
    void *(*create_queue)(void *context, void *device, uint64_t properties, int *status);
    void *(*create_program)(void *context, unsigned count, const char **texts, const size_t *lengths, int *status);
    int (*compile)(void *program, unsigned count, void **devices, const char *options, unsigned header_count,
                   void **headers, const char **names, void *notify, void *data);
    void *(*link)(void *context, unsigned count, void **devices, const char *options, unsigned program_count,
                  void **programs, void *notify, void *data, int *status);
    int (*build_info)(void *program, void *device, unsigned name, size_t size, void *value, size_t *needed);
    void *(*create_kernel)(void *program, const char *name, int *status);
    void *(*create_buffer)(void *context, uint64_t flags, size_t size, const void *bytes, int *status);
    int (*set_argument)(void *kernel, unsigned index, size_t size, const void *value);
    int (*enqueue)(void *queue, void *kernel, unsigned dimensions, const size_t *offset, const size_t *global,
                   const size_t *local, unsigned waits, const void *events, void *event);
    int (*read)(void *queue, void *buffer, unsigned blocking, size_t offset, size_t size, void *bytes, unsigned waits,
                const void *events, void *event);
    int (*release_buffer)(void *buffer);
    int (*release_kernel)(void *kernel);
} cl;

static const Symbol symbols[] = {
    {"clGetPlatformIDs", &cl.platforms},        {"clGetDeviceIDs", &cl.devices},
    {"clGetDeviceInfo", &cl.device_info},       {"clCreateContext", &cl.create_context},
    {"clCreateCommandQueue", &cl.create_queue}, {"clCreateProgramWithSource", &cl.create_program},
    {"clCompileProgram", &cl.compile},          {"clLinkProgram", &cl.link},
    {"clGetProgramBuildInfo", &cl.build_info},  {"clCreateKernel", &cl.create_kernel},
    {"clCreateBuffer", &cl.create_buffer},      {"clSetKernelArg", &cl.set_argument},
    {"clEnqueueNDRangeKernel", &cl.enqueue},    {"clEnqueueReadBuffer", &cl.read},
    {"clReleaseMemObject", &cl.release_buffer}, {"clReleaseKernel", &cl.release_kernel},
};

static bool succeeded(const char *call, int status, GError **error)
{
    return status == 0 || FAIL(error, "%s failed with OpenCL's error %d", call, status);
}

static const char *device_text(unsigned name)
{
    char text[LONGEST_TEXT + 1] = "";
    return intern(cl.device_info(cl.device, name, LONGEST_TEXT, text, NULL) == 0 ? g_strstrip(text) : "?");
}

static unsigned device_number(unsigned name)
{
    unsigned number = 0;
    return cl.device_info(cl.device, name, sizeof number, &number, NULL) == 0 ? number : 0;
}

/* The first GPU or, failing that, the first device of any kind. */
static bool choose_device(Opened *device, GError **error)
{
    void *platforms[MOST_PLATFORMS];
    unsigned count = 0;
    int status = cl.platforms(MOST_PLATFORMS, platforms, &count);
    if (status != CL_PLATFORM_NOT_FOUND && !succeeded("clGetPlatformIDs", status, error))
        return false;
    for (int others = 0; others <= 1; others++) {
        for (unsigned i = 0; i < MIN(count, MOST_PLATFORMS); i++) {
            status = cl.devices(platforms[i], others ? CL_DEVICE_TYPE_OTHERS : CL_DEVICE_TYPE_GPU, 1, &cl.device, NULL);
            if (status != CL_DEVICE_NOT_FOUND)
                return succeeded("clGetDeviceIDs", status, error);
        }
    }
    device->absent = true;
    return FAIL(error, "there is no OpenCL device");
}

/* clang's nearest target. */
static const char *architecture(void)
{
    uint64_t type = 0;
    if (device_number(CL_DEVICE_ADDRESS_BITS) == 32)
        return "spir";
    if (cl.device_info(cl.device, CL_DEVICE_TYPE, sizeof type, &type, NULL) != 0 || !(type & CL_DEVICE_TYPE_GPU))
        return "spir64";
    unsigned vendor = device_number(CL_DEVICE_VENDOR_ID);
    if (vendor == VENDOR_ID_AMD)
        return "amdgcn";
    return vendor == VENDOR_ID_NVIDIA ? "nvptx64" : "spir64";
}

static bool open_device(Opened *device, GError **error)
{
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW);
    device->absent = !library;
    if (!library)
        return FAIL(error, "there is no OpenCL library (%s)", dlerror());
    if (!library_bind(library, symbols, G_N_ELEMENTS(symbols), error) || !choose_device(device, error))
        return false;
    *device = (Opened){device_text(CL_DEVICE_NAME), device_text(CL_DRIVER_VERSION), architecture(), false};
    int status = 0;
    cl.context = cl.create_context(NULL, 1, &cl.device, NULL, NULL, &status);
    if (!succeeded("clCreateContext", status, error))
        return false;
    cl.queue = cl.create_queue(cl.context, cl.device, 0, &status);
    return succeeded("clCreateCommandQueue", status, error);
}

static void *create_program(const json_t *encoded, GError **error)
{
    g_autoptr(GBytes) bytes = bundle_decode(encoded);
    const char *text = g_bytes_get_data(bytes, NULL);
    int status = 0;
    void *program = cl.create_program(cl.context, 1, &text, NULL, &status);
    return succeeded("clCreateProgramWithSource", status, error) ? program : NULL;
}

static bool built(void *program, int status, GError **error)
{
    if (status == 0)
        return true;
    size_t size = 0;
    if (program)
        cl.build_info(program, cl.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    g_autofree char *log = g_malloc0(size + 1);
    if (size)
        cl.build_info(program, cl.device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return FAIL(error, "the device's compiler refused the source, with OpenCL's error %d: %.*s", status, LONGEST_LOG,
                g_strstrip(log));
}

/* The side was read as OpenCL C 2.0 unless the user said otherwise. A device takes 1.2 unless it is told. */
static const char *options_for(const json_t *program)
{
    const char *options = json_get_text(program, "options") ? json_get_text(program, "options") : "";
    const char *major = text_capture(device_text(CL_DEVICE_VERSION), "\\AOpenCL ([23])\\.");
    return major && !strstr(options, "-cl-std=") ? intern_format("-cl-std=CL%s.0 %s", major, options) : options;
}

static bool load(const json_t *program, GError **error)
{
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *name = NULL;
    json_t *text = NULL;
    json_object_foreach (json_object_get(program, "headers"), name, text) {
        void *header = create_program(text, error);
        if (!header)
            return false;
        g_ptr_array_add(headers, header);
        strings_add(names, name, NULL);
    }
    void *source = create_program(json_object_get(program, "code"), error);
    if (!source || !built(source,
                          cl.compile(source, 1, &cl.device, options_for(program), headers->len, headers->pdata,
                                     (const char **)names->pdata, NULL, NULL),
                          error))
        return false;
    int status = 0;
    cl.program = cl.link(cl.context, 1, &cl.device, NULL, 1, &source, NULL, NULL, &status);
    return built(cl.program, status, error);
}

static bool pass_buffer(void *kernel, unsigned index, const void *bytes, size_t size, void **buffer, GError **error)
{
    int status = 0;
    *buffer = cl.create_buffer(cl.context, CL_MEM_READ_WRITE_COPY, size, bytes, &status);
    return succeeded("clCreateBuffer", status, error) &&
           succeeded("clSetKernelArg", cl.set_argument(kernel, index, sizeof *buffer, buffer), error);
}

static bool launch_kernel(const Launch *launch, GError **error)
{
    int status = 0;
    const size_t one = 1;
    void *kernel = cl.create_kernel(cl.program, launch->kernel, &status), *out = NULL, *array = NULL;
    return succeeded("clCreateKernel", status, error) &&
           pass_buffer(kernel, 0, launch->out, launch->out_size, &out, error) &&
           pass_buffer(kernel, 1, launch->pattern, launch->pattern_size, &array, error) &&
           succeeded("clSetKernelArg", cl.set_argument(kernel, 2, launch->value_size, launch->pattern), error) &&
           succeeded("clEnqueueNDRangeKernel", cl.enqueue(cl.queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL),
                     error) &&
           succeeded("clEnqueueReadBuffer", cl.read(cl.queue, out, 1, 0, launch->out_size, launch->out, 0, NULL, NULL),
                     error) &&
           succeeded("clReleaseMemObject", cl.release_buffer(out), error) &&
           succeeded("clReleaseMemObject", cl.release_buffer(array), error) &&
           succeeded("clReleaseKernel", cl.release_kernel(kernel), error);
}

const Backend opencl_backend = {"opencl", open_device, load, launch_kernel};
