#include "side/c/toolchain/code.h"

#include "base/scratch.h"
#include "side/c/toolchain/toolchain.h"

/* The limits leave room for the probe's other parameters. */
static const struct {
    const Toolchain *toolchain;
    CodeKind kind;
} kinds[] = {
    {&nvcc_toolchain, {"cuda", LOAD_TEXT, true, 4000, false}},
    {&nvrtc_toolchain, {"cuda", LOAD_TEXT, true, 4000, false}},
    {&cuda_toolchain, {"cuda", LOAD_TEXT, false, 4000, false}},
    {&hip_toolchain, {"hip", LOAD_LINKED, false, 3800, false}},
    {&hiprtc_toolchain, {"hip", LOAD_OBJECT, false, 3800, false}},
    {&opencl_toolchain, {"opencl", LOAD_SOURCE, false, 1000, true}},
};

static const CodeKind *kind_of(const Side *side)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (kinds[i].toolchain == side->kind->toolchain)
            return &kinds[i].kind;
    return NULL;
}

const CodeKind *side_code_kind(const Side *side)
{
    return side->kind->role == ROLE_DEVICE ? kind_of(side) : NULL;
}

const char *side_follows_api(const Side *side)
{
    return kind_of(side) ? kind_of(side)->api : NULL;
}

void side_aim_at(Side *side, const Device *device)
{
    /* A build's own architecture may decide its layouts, so only the default gives way. */
    if (device->architecture && !strchr(side->name, ':') && side->architecture == intern(side->kind->architecture)) {
        side->architecture = intern_span(device->architecture, strcspn(device->architecture, ":"));
        side->assumption = NULL;
    }
}

Side side_for_code(const Side *side)
{
    Side copy = *side;
    copy.flags = g_ptr_array_new();
    FOR_EACH (const char, flag, side->flags) {
        if (flag_is(flag, FLAG_DEVICE_DEBUG))
            strings_add(copy.flags, "-D__CUDACC_DEBUG__", NULL);
        else if (!flag_is(flag, FLAG_HINDERS_FOLDING))
            strings_add(copy.flags, flag, NULL);
    }
    return copy;
}

/* One for a whole family of GPUs, such as gfx11-generic. */
static bool has_generic_target(const Side *side)
{
    return strstr(side->architecture, "-generic") != NULL;
}

/* HIP 5 loads no code object after version 4. Version 6 needs HIP 6.3, and only a generic target needs version 6. */
static const char *code_object_version(const Side *side, const Device *device)
{
    if (has_generic_target(side))
        return "-mcode-object-version=6";
    bool recent = device->driver && strverscmp(device->driver, "6") >= 0;
    return recent ? "-mcode-object-version=5" : "-mcode-object-version=4";
}

GPtrArray *side_code_arguments(const Side *side, const Device *device)
{
    GPtrArray *arguments = g_ptr_array_new();
    const Toolchain *toolchain = side->kind->toolchain;
    if (toolchain == &nvcc_toolchain)
        strings_add(arguments, "-Xcicc", "--error_limit=100000", NULL);
    else if (toolchain == &hiprtc_toolchain)
        strings_add(arguments, "-O2", NULL);
    else if (toolchain == &cuda_toolchain)
        strings_add(arguments, "-S", NULL);
    else if (toolchain != &nvrtc_toolchain)
        strings_add(arguments, "-S", "-emit-llvm", NULL);
    /* The source must be the one whose layouts were read. */
    const char *level = flags_find(side->flags, FLAG_OPTIMISES);
    bool optimised = level && !g_str_equal(level, "-O0");
    if ((toolchain == &hip_toolchain || toolchain == &cuda_toolchain) && !optimised)
        strings_add(arguments, "-U__OPTIMIZE__", NULL);
    if (toolchain == &hip_toolchain)
        strings_add(arguments, code_object_version(side, device), NULL);
    return arguments;
}

void side_add_arguments_for_reading(const Side *side, GPtrArray *arguments)
{
    /* That folds the same constants, and takes half the time over the source's own kernels. */
    if (side->kind->toolchain == &nvcc_toolchain)
        strings_add(arguments, "-Xcicc", "-O1", NULL);
}

static GBytes *link_in(const char *folder, const Side *side, const char *text, GError **error)
{
    const char *source = scratch_write(folder, "kabicheck-probe.ll", text, error);
    const char *product = path_join(folder, "product");
    g_auto(Command) command = {.arguments = g_ptr_array_new(), .temporary = folder};
    g_auto(Output) output = {0};
    strings_extend(command.arguments, side->compiler->command);
    strings_add(command.arguments, "--target=amdgcn-amd-amdhsa", intern_format("-mcpu=%s", side->architecture),
                "-nogpulib", "-O2", "-w", "-o", product, source, NULL);
    if (!source || !process_run(&command, &output, error))
        return NULL;
    if (output.status) {
        (void)FAIL(error, "no code object could be made, which needs lld (Debian's lld-%u): %s",
                   side->compiler->clang_major, g_strstrip(output.err->str));
        return NULL;
    }
    g_autofree char *data = NULL;
    size_t size = 0;
    return g_file_get_contents(product, &data, &size, error) ? g_bytes_new_take(g_steal_pointer(&data), size) : NULL;
}

GBytes *side_link_code(const Side *side, const Device *device, const char *text, GError **error)
{
    if (has_generic_target(side) && device->driver && strverscmp(device->driver, "6.3") < 0) {
        (void)FAIL(error, "%s needs HIP 6.3 or later, and the device has HIP %s; name its own architecture instead",
                   side->architecture, device->driver);
        return NULL;
    }
    const char *folder = scratch_folder(error);
    GBytes *object = folder ? link_in(folder, side, text, error) : NULL;
    if (folder)
        scratch_release(folder);
    return object;
}
