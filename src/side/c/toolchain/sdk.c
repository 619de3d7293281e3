#include "side/c/toolchain/sdk.h"

#include "base/path.h"

#include <glob.h>

typedef struct {
    const char *variable;
    const char *program;
    const char *header;
    const char *usual[3];
    const char *stand_ins;
} Sdk;

static const Sdk sdks[] = {
    [VENDOR_AMD] = {"ROCM_PATH", "hipcc", "include/hip/hip_runtime.h", {"/opt/rocm", "/usr"}, "hip"},
    [VENDOR_NVIDIA] = {"CUDA_PATH", "nvcc", "include/cuda_runtime.h", {"/usr/local/cuda", "/opt/cuda", "/usr"}, "cuda"},
};

const char *sdk_root(Vendor vendor)
{
    const Sdk *sdk = &sdks[vendor];
    const char *program = path_find_program(sdk->program);
    const char *roots[] = {g_getenv(sdk->variable), program ? path_folder(path_folder(path_real(program))) : NULL,
                           sdk->usual[0], sdk->usual[1], sdk->usual[2]};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
        if (roots[i] && *roots[i] && path_exists(path_join(roots[i], sdk->header)))
            return path_real(roots[i]);
    return NULL;
}

const char *sdk_builtin_folder(void)
{
    return path_installed("share/kabicheck/builtin");
}

const char *sdk_adapter_folder(void)
{
    return path_join(sdk_builtin_folder(), "adapters");
}

bool sdk_is_stand_in(const char *header)
{
    return path_is_within(header, sdk_builtin_folder()) && !path_is_within(header, sdk_adapter_folder());
}

bool sdk_add_folders(GPtrArray *folders, Vendor vendor, bool builtin)
{
    const char *root = builtin ? NULL : sdk_root(vendor);
    if (!root) {
        strings_add(folders, path_join(sdk_builtin_folder(), sdks[vendor].stand_ins), NULL);
        return true;
    }
    /* Compilers search /usr/include anyway, and naming it breaks #include_next. */
    const char *include = path_real(path_join(root, "include"));
    if (include != intern("/usr/include"))
        strings_add(folders, include, NULL);
    if (vendor == VENDOR_NVIDIA && path_exists(path_join(include, "cccl")))
        strings_add(folders, path_join(include, "cccl"), NULL);
    return false;
}

const char *sdk_library(Vendor vendor, const char *name)
{
    const char *root = sdk_root(vendor), *library = NULL;
    glob_t found = {0};
    if (root && glob(intern_format("%s/{lib64,lib,lib/*-linux-gnu}/%s*", root, name), GLOB_BRACE, NULL, &found) == 0)
        library = path_real(found.gl_pathv[0]);
    globfree(&found);
    return library;
}

Vendor header_vendor(const char *header)
{
    if (text_matches(header, "(^|/)(hip/(?!hip_version)\\w+\\.h|(rocprim|hipcub|rocwmma)/.*|"
                             "(hip|roc)(blas|rand|fft|sparse|solver)\\w*\\.h)$"))
        return VENDOR_AMD;
    if (text_matches(header, "(^|/)(cuda\\.h|cuda_(runtime|fp\\d|bf16|device_runtime|texture|surface|pipeline)\\w*\\.h|"
                             "cu(blas|rand|fft|sparse|solver|dnn|Complex)\\w*\\.h|device_launch_parameters\\.h|"
                             "cuda/std/\\w+|cub/cub\\.cuh|optix(_device|_types)?\\.h|nvrtc\\.h)$") ||
        text_matches(header, "^((vector_types|vector_functions|driver_types|builtin_types|cooperative_groups|mma)\\.h|"
                             "cub/.*|cuda/\\w+)$") ||
        text_matches(header, "/(cuda[-\\d.]*(/targets/[^/]+)?/include|builtin/cuda)/"))
        return VENDOR_NVIDIA;
    return VENDOR_NONE;
}

Vendor extension_vendor(const char *path)
{
    return path_has_extension(path, "cu|cuh") ? VENDOR_NVIDIA
           : path_has_extension(path, "hip")  ? VENDOR_AMD
                                              : VENDOR_NONE;
}

const char *vendor_language(Vendor vendor)
{
    return vendor == VENDOR_AMD ? "HIP" : "CUDA";
}
