/* The headers of src/builtin, which serve where a vendor's are not installed or cannot be read. */
#include "side/c/toolchain/sdk.h"

#include "base/path.h"
#include "side/flags.h"

static const struct {
    const char *folder;
    const char *option; /* gives them another version */
    unsigned version;   /* as hip_version.h and cuda_runtime_api.h have it */
} stand_ins[] = {
    [VENDOR_AMD] = {"hip", "-DKABICHECK_HIP_VERSION=", 70253211},
    [VENDOR_NVIDIA] = {"cuda", "-DKABICHECK_CUDA_VERSION=", 13000},
};

const char *sdk_builtin_folder(void)
{
    return path_installed("share/kabicheck/builtin");
}

const char *sdk_stand_in_folder(Vendor vendor)
{
    return path_join(sdk_builtin_folder(), stand_ins[vendor].folder);
}

const char *sdk_adapter_folder(void)
{
    return path_join(sdk_builtin_folder(), "adapters");
}

bool sdk_is_stand_in(const char *header)
{
    return path_is_within(header, sdk_stand_in_folder(VENDOR_AMD)) ||
           path_is_within(header, sdk_stand_in_folder(VENDOR_NVIDIA));
}

unsigned sdk_stand_in_version(Vendor vendor)
{
    return stand_ins[vendor].version;
}

void sdk_lend_version(GPtrArray *arguments, Vendor vendor)
{
    unsigned version = sdk_find(vendor)->version;
    if (version)
        strings_add(arguments, intern_format("%s%u", stand_ins[vendor].option, version), NULL);
}

const char *sdk_stand_in_name(const GPtrArray *arguments, Vendor vendor)
{
    bool lent = flags_value(arguments, stand_ins[vendor].option) != NULL;
    return sdk_release_name(vendor, lent ? sdk_find(vendor)->version : stand_ins[vendor].version);
}
