/* The two passes of DPC++, or of clang, which has the language but no sycl.hpp. */
#include "side/c/toolchain/toolchain.h"

static bool locate(Side *side, GError **error)
{
    if (!driver_adopt_clang(side, path_find_program("icpx"), error))
        return false;
    bool device = side->kind->role == ROLE_DEVICE;
    strings_add(side->arguments, "-x", "c++", NULL);
    const char *include = path_real(path_join(path_folder(path_real(side->tool)), "../include"));
    if (path_exists(path_join(include, "sycl/sycl.hpp")) && include != intern("/usr/include")) {
        strings_add(side->arguments, "-isystem", include, NULL);
        strings_add(side->system_folders, include, NULL);
    }
    strings_extend(side->scan_arguments, side->arguments);
    /* DPC++ optimises by default, and with -fsycl alone it would run the device pass as well. */
    if (device)
        strings_add(side->arguments, "-O0", "-fsycl", "-fsycl-device-only", NULL);
    else
        strings_add(side->arguments, "-O0", "-Xclang", "-fsycl-is-host", NULL);
    if (device)
        strings_add(side->scan_arguments, "-fsycl", "-fsycl-device-only", NULL);
    else
        strings_add(side->scan_arguments, "-Xclang", "-fsycl-is-host", NULL);
    /* No variable of the harness reaches the device, so its entries are emitted as unused types. */
    side->can.lists_types = true;
    side->can.functors = !device;
    side->can.scan_precompiled = false;
    if (device)
        side->target = "spir64-unknown-unknown";
    return true;
}

const Toolchain sycl_toolchain = {locate, driver_invoke};
