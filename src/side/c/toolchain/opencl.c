/* OpenCL C, through clang. */
#include "side/c/toolchain/toolchain.h"

static bool locate(Side *side, GError **error)
{
    if (!side_check_architecture(side, "amdgcn spir spir64 nvptx64", error) || !driver_adopt_clang(side, NULL, error))
        return false;
    bool amd = g_str_equal(side->architecture, "amdgcn");
    side->target = intern_format("%s-unknown-unknown", side->architecture);
    if (amd)
        side->target = intern("amdgcn-amd-amdhsa");
    else if (g_str_equal(side->architecture, "nvptx64"))
        side->target = intern("nvptx64-nvidia-nvcl");
    strings_add(side->arguments, "-x", "cl", intern_format("--target=%s", side->target), "-nogpulib", NULL);
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    side_add_flags(side, flags);
    if (!flags_find(flags, FLAG_STANDARD))
        strings_add(side->arguments, "-cl-std=CL1.2", NULL);
    /* clang reserves the word in every version, and the language only from 2.0 on. */
    if (!flags_find(flags, FLAG_STANDARD) || strstr(flags_find(flags, FLAG_STANDARD), "CL1."))
        strings_add(side->arguments, "-Dpipe=pipe_", NULL);
    /* A driver defines these and clang does not. They are the device's, whatever the version of the language. */
    strings_add(side->arguments, "-D__OPENCL_VERSION__=300", "-D__IMAGE_SUPPORT__=1", NULL);
    if (amd)
        strings_add(side->arguments, "-mcpu=gfx90a", NULL);
    strings_extend(side->scan_arguments, side->arguments);
    side->keep = "__constant";
    return true;
}

const Toolchain opencl_toolchain = {locate, driver_invoke};
