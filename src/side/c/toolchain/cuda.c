/* clang's CUDA mode. */
#include "side/c/toolchain/toolchain.h"

bool cuda_check_architecture(const Side *side, GError **error)
{
    return side_check_architecture(
        side,
        "sm_35 sm_37 sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72 sm_75 sm_80 sm_86 sm_87 sm_88 sm_89 "
        "sm_90 sm_90a sm_100 sm_100a sm_100f sm_101 sm_101a sm_101f sm_103 sm_103a sm_103f sm_110 "
        "sm_110a sm_110f sm_120 sm_120a sm_120f sm_121 sm_121a sm_121f",
        error);
}

/* clang wants a folder with bin, include and nvvm. conda's is targets/x86_64-linux, and Debian's /usr/lib/cuda. */
static const char *cuda_path(const Sdk *sdk)
{
    const char *debians = path_join(sdk->root, "lib/cuda");
    return path_exists(path_join(debians, "nvvm")) ? debians : path_folder(sdk->include);
}

static void add_sdk_arguments(const Sdk *sdk, GPtrArray *arguments)
{
    const char *path = cuda_path(sdk);
    strings_add(arguments, intern_format("--cuda-path=%s", path), "--no-cuda-version-check", NULL);
    /* Where only the headers are installed, clang sees no SDK, and must be told what it would have concluded. */
    if (!path_exists(path_join(path, "nvvm/libdevice")) || !path_exists(path_join(path, "bin")))
        strings_add(arguments, "-nogpuinc", "-nogpulib", "--cuda-feature=+ptx80", "-Xclang",
                    intern_format("-target-sdk-version=%u.%u", sdk->version / 1000, sdk->version / 10 % 100),
                    "-include", "__clang_cuda_runtime_wrapper.h", NULL);
    if (sdk->version >= 12000 && sdk->version < 12040)
        strings_add(arguments, "-I", path_join(sdk_builtin_folder(), "early_cuda_12"), NULL);
    strings_add(arguments, "-idirafter", path_join(sdk_builtin_folder(), "missing"), "-include",
                path_join(sdk_builtin_folder(), "common/after_cuda_sdk.h"), NULL);
}

static bool has_own_cuda_h(const Side *side)
{
    FOR_EACH (const char, flag, side->flags)
        if (flag_folder(flag) && path_exists(path_join(flag_folder(flag), "cuda.h")))
            return !path_exists(path_join(flag_folder(flag), "cuda_runtime.h"));
    return false;
}

void cuda_add_arguments(Side *side, GPtrArray *arguments, bool builtin)
{
    builtin = builtin || !sdk_find(VENDOR_NVIDIA)->include;
    strings_add(arguments, "-x", "cuda", intern_format("--offload-arch=%s", side->architecture), NULL);
    gpu_mode_add_pass(side, arguments, builtin);
    /* On Windows, nvcc has Microsoft's compiler preprocess both passes. */
    if (is_microsoft_target(side->host_target) && side->compiler && side->compiler->clang_major)
        microsoft_add_arguments(side, side->host_target, arguments);
    if (!builtin) {
        const Sdk *sdk = sdk_find(VENDOR_NVIDIA);
        add_sdk_arguments(sdk, arguments);
        if (has_own_cuda_h(side))
            strings_add(arguments, "-iquote", path_join(sdk_builtin_folder(), "own_cuda_h"),
                        intern_format("-DKABICHECK_CUDA_H=\"%s/cuda.h\"", sdk->include), NULL);
        return;
    }
    /* Without the SDK's headers __CUDACC__ is not defined, and a header would silently take its host branch. */
    strings_add(arguments, "-nogpuinc", "-nogpulib", "--cuda-path=/nonexistent",
                text_matches(side->architecture, "sm_\\d{3}|sm_88") ? "--cuda-feature=+ptx90" : "--cuda-feature=+ptx80",
                "-D__CUDACC__", "-include", "cuda_runtime.h", NULL);
}

static bool locate(Side *side, GError **error)
{
    return gpu_mode_locate(side, NULL, error);
}

const Toolchain cuda_toolchain = {locate, driver_invoke};
