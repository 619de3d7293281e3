/* Stands in for libamdhip64. It is compiled against HIP's own header, so each function has HIP's prototype, and it
 * aborts on a call that HIP would not take. It cannot run amdgcn code: it checks the code object, and then runs the
 * same kernels as a host compiler built them, from the library that HIP_DOUBLE_KERNELS names.
 *
 * HIP_DOUBLE_FAULT makes a launch "fail", "crash", "hang", "exit", stay "silent", or "shift" the value's bytes.
 * If it names a kernel, that one fails, and so does all that follows in the process. */
#define _GNU_SOURCE
#include <hip/hip_runtime_api.h>

#include <assert.h>
#include <dlfcn.h>
#include <elf.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HANDLE = 7, MACHINE_GFX1100 = 0x41, MACHINE_GFX11_GENERIC = 0x54, MOST_BLOCKS = 2 };

static struct {
    int started, selected, pending, spoilt;
    const Elf64_Ehdr *image;
    struct {
        char *bytes; /* the caller is given the address of the slot, which it cannot use as memory by mistake */
        size_t size;
    } blocks[MOST_BLOCKS];
} state;

static int faults(const char *how)
{
    return getenv("HIP_DOUBLE_FAULT") && strcmp(getenv("HIP_DOUBLE_FAULT"), how) == 0;
}

static char *bytes_at(const void *address, size_t size)
{
    for (int i = 0; i < MOST_BLOCKS; i++)
        if (address == &state.blocks[i] && state.blocks[i].bytes && size <= state.blocks[i].size)
            return state.blocks[i].bytes;
    abort();
}

hipError_t hipInit(unsigned int flags)
{
    assert(flags == 0);
    puts("a driver may print on standard output");
    (void)fflush(stdout);
    state.started = 1;
    return hipSuccess;
}

hipError_t hipGetDeviceCount(int *count)
{
    *count = 1;
    return hipSuccess;
}

hipError_t hipDeviceGet(hipDevice_t *device, int ordinal)
{
    assert(state.started && ordinal == 0);
    *device = HANDLE;
    return hipSuccess;
}

hipError_t hipDeviceGetName(char *name, int length, hipDevice_t device)
{
    assert(device == HANDLE);
    strncpy(name, "Test Double", (size_t)length);
    return hipSuccess;
}

hipError_t hipRuntimeGetVersion(int *version)
{
    *version = MAJOR * 10000000 + 2 * 100000 + 3;
    return hipSuccess;
}

#if MAJOR == 5
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int ordinal)
{
    assert(ordinal == 0);
    memset(properties, 'x', sizeof *properties);
    strcpy(properties->gcnArchName, "gfx1100:xnack-");
    return hipSuccess;
}
#else
/* The size of hipDeviceProp_t and the offset of gcnArchName since HIP 6, whose header Debian 12 lacks. */
hipError_t hipGetDevicePropertiesR0600(hipDeviceProp_t *properties, int ordinal)
{
    assert(ordinal == 0);
    memset(properties, 'x', 1472);
    strcpy((char *)properties + 1160, "gfx1100:xnack-");
    return hipSuccess;
}
#endif

hipError_t hipSetDevice(int ordinal)
{
    assert(ordinal == 0);
    state.selected = 1;
    return hipSuccess;
}

const char *hipGetErrorName(hipError_t error)
{
    return error == hipErrorLaunchFailure    ? "hipErrorLaunchFailure"
           : error == hipErrorNoBinaryForGpu ? "hipErrorNoBinaryForGpu"
                                             : "hipErrorUnknown";
}

hipError_t hipModuleLoadDataEx(hipModule_t *module, const void *image, unsigned int count, hipJitOption *options,
                               void **values)
{
    assert(state.selected && count == 2 && options[0] == hipJitOptionErrorLogBuffer &&
           options[1] == hipJitOptionErrorLogBufferSizeBytes);
    memset(values[0], 0, (size_t)values[1]);
    const Elf64_Ehdr *header = image;
    assert(memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 && header->e_machine == EM_AMDGPU && header->e_type == ET_DYN);
    /* Code object version N is ABI version N - 2. */
    int version = header->e_ident[EI_ABIVERSION] + 2;
    unsigned machine = header->e_flags & 0xff;
    if (machine == MACHINE_GFX11_GENERIC)
        assert(MAJOR == 7 && version == 6); /* NOLINT(cert-dcl03-c,misc-static-assert): only if it is reached */
    else if (machine == MACHINE_GFX1100)
        assert(version == (MAJOR == 5 ? 4 : 5));
    else
        return hipErrorNoBinaryForGpu;
    state.image = header;
    *module = (hipModule_t)&state.image;
    return hipSuccess;
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name)
{
    char descriptor[100];
    assert(module == (hipModule_t)&state.image);
    (void)snprintf(descriptor, sizeof descriptor, "%s.kd", name);
    if (!memmem(state.image, state.image->e_shoff, descriptor, strlen(descriptor) + 1))
        return hipErrorNotFound;
    *function = dlsym(dlopen(getenv("HIP_DOUBLE_KERNELS"), RTLD_NOW), name);
    assert(*function);
    state.spoilt |= faults(name);
    return hipSuccess;
}

hipError_t hipMalloc(void **address, size_t size)
{
    assert(state.selected && size > 0);
    for (int i = 0; i < MOST_BLOCKS; i++) {
        if (!state.blocks[i].bytes) {
            state.blocks[i].bytes = malloc(size);
            state.blocks[i].size = size;
            *address = &state.blocks[i];
            return hipSuccess;
        }
    }
    return hipErrorOutOfMemory;
}

hipError_t hipFree(void *address)
{
    free(bytes_at(address, 0));
    memset(address, 0, sizeof state.blocks[0]);
    return hipSuccess;
}

hipError_t hipMemcpyHtoD(hipDeviceptr_t to, void *from, size_t size)
{
    memcpy(bytes_at(to, size), from, size);
    return hipSuccess;
}

hipError_t hipMemcpyDtoH(void *to, hipDeviceptr_t from, size_t size)
{
    assert(!state.pending);
    memcpy(to, bytes_at(from, size), size);
    return hipSuccess;
}

/* x86-64 passes any struct of more than 16 bytes on the stack, so this one stands for the tests' own. */
typedef struct {
    char bytes[128];
} Value;

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned int grid_x, unsigned int grid_y, unsigned int grid_z,
                                 unsigned int block_x, unsigned int block_y, unsigned int block_z, unsigned int shared,
                                 hipStream_t stream, void **arguments, void **extra)
{
    assert(grid_x * grid_y * grid_z * block_x * block_y * block_z == 1 && !shared && !stream && !extra);
    Value value;
    memcpy(&value, (char *)arguments[2] + faults("shift"), sizeof value);
    if (faults("crash"))
        (void)raise(SIGKILL);
    if (faults("exit"))
        _exit(0);
    while (faults("hang"))
        pause();
    if (!faults("silent"))
        ((void (*)(char *, char *, Value))function)(bytes_at(*(void **)arguments[0], 1),
                                                    bytes_at(*(void **)arguments[1], 1), value);
    state.pending = 1;
    return hipSuccess;
}

hipError_t hipDeviceSynchronize(void)
{
    state.pending = 0;
    return faults("fail") || state.spoilt ? hipErrorLaunchFailure : hipSuccess;
}
