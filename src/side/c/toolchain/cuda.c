/* clang's CUDA mode. */
#include "side/c/toolchain/toolchain.h"

bool cuda_check_architecture(const Side *side, GError **error)
{
    return side_check_architecture(
        side,
        "sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72 sm_75 sm_80 sm_86 sm_87 sm_88 sm_89 "
        "sm_90 sm_90a sm_100 sm_100a sm_100f sm_101 sm_101a sm_103 sm_103a sm_103f sm_110 "
        "sm_110a sm_110f sm_120 sm_120a sm_120f sm_121 sm_121a sm_121f",
        error);
}

void cuda_add_arguments(Side *side, GPtrArray *arguments, bool builtin)
{
    const char *root = builtin ? NULL : sdk_root(VENDOR_NVIDIA);
    strings_add(arguments, "-x", "cuda", intern_format("--offload-arch=%s", side->architecture), NULL);
    driver_add_pass(side, arguments, !root);
    if (root) {
        strings_add(arguments, intern_format("--cuda-path=%s", root), "--no-cuda-version-check", "-include",
                    path_join(sdk_builtin_folder(), "common/after_cuda_sdk.h"), NULL);
        return;
    }
    /* Without the SDK's headers __CUDACC__ is not defined, and a header would silently take its host branch. */
    strings_add(arguments, "-nogpuinc", "-nogpulib", "--cuda-path=/nonexistent",
                text_matches(side->architecture, "sm_\\d{3}|sm_88") ? "--cuda-feature=+ptx90" : "--cuda-feature=+ptx80",
                "-D__CUDACC__", "-include", "cuda_runtime.h", NULL);
}

static bool locate(Side *side, GError **error)
{
    /* The real headers need the C++ library of the host that they are compiled for. */
    side->builtin_headers |=
        !sdk_root(VENDOR_NVIDIA) || (side->host_target && !strstr(side->host_target, "x86_64-linux"));
    if (!cuda_check_architecture(side, error) || !driver_adopt_clang(side, NULL, error))
        return false;
    cuda_add_arguments(side, side->arguments, side->builtin_headers);
    strings_extend(side->scan_arguments, side->arguments);
    if (side->kind->role == ROLE_DEVICE) {
        side->target = intern_format("nvptx64-nvidia-cuda--%s", side->architecture);
        side->keep = "__attribute__((device))";
    } else if (side->host_target) {
        side->target = side->host_target;
    }
    return true;
}

const Toolchain cuda_toolchain = {locate, driver_invoke};
