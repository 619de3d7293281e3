/* Whose a header or a source is. */
#include "side/c/toolchain/sdk.h"

#include "base/memo.h"
#include "base/path.h"

#define AMD_HEADER \
    "(^|/)(hip/(?!hip_version)\\w+\\.h|(rocprim|hipcub|rocwmma)/.*|(hip|roc)(blas|rand|fft|sparse|solver)\\w*\\.h)$"
#define NVIDIA_HEADER                                                                           \
    "(^|/)(cuda\\.h|cuda_(runtime|fp\\d|bf16|device_runtime|texture|surface|pipeline)\\w*\\.h|" \
    "cu(blas|rand|fft|sparse|solver|dnn|Complex)\\w*\\.h|device_launch_parameters\\.h|"         \
    "cuda/std/\\w+|cub/cub\\.cuh|optix(_device|_types)?\\.h|nvrtc\\.h)$"
/* Others have headers of these names too, so they count only at the top of the search path. Debian has CUDA there. */
#define NVIDIA_PLAIN_NAME                                                                                             \
    "^(/usr/include/)?((vector_types|vector_functions|driver_types|builtin_types|cooperative_groups|mma)\\.h|cub/.*|" \
    "cuda/\\w+)$"
#define NVIDIA_FOLDER "/(cuda[-\\d.]*/include|targets/[^/]+-linux/include|builtin/cuda)/"

static unsigned find_vendor(const char *header)
{
    if (text_matches(header, AMD_HEADER))
        return VENDOR_AMD;
    if (text_matches(header, NVIDIA_HEADER "|" NVIDIA_PLAIN_NAME "|" NVIDIA_FOLDER))
        return VENDOR_NVIDIA;
    bool in_sdk = header && g_path_is_absolute(header) && text_matches(path_name(header), NVIDIA_PLAIN_NAME) &&
                  path_folder(header) == sdk_find(VENDOR_NVIDIA)->include;
    return in_sdk ? VENDOR_NVIDIA : VENDOR_NONE;
}

Vendor header_vendor(const char *header)
{
    return (Vendor)memo_answer(find_vendor, header);
}

Vendor extension_vendor(const char *path)
{
    if (path_has_extension(path, "cu|cuh"))
        return VENDOR_NVIDIA;
    return path_has_extension(path, "hip") ? VENDOR_AMD : VENDOR_NONE;
}

const char *vendor_language(Vendor vendor)
{
    return vendor == VENDOR_AMD ? "HIP" : "CUDA";
}
