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
        strings_add(side->arguments, "-cl-std=CL2.0", NULL);
    /* A driver defines this and clang does not, and shared headers test for it. */
    strings_add(side->arguments, "-D__OPENCL_VERSION__=__OPENCL_C_VERSION__", NULL);
    if (amd)
        strings_add(side->arguments, "-mcpu=gfx90a", NULL);
    strings_extend(side->scan_arguments, side->arguments);
    side->keep = "__constant";
    return true;
}

const Toolchain opencl_toolchain = {locate, driver_invoke};
