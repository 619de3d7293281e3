/* The plain hosts: the system's compilers, and clang for other targets. */
#include "side/c/toolchain/toolchain.h"

#include "base/path.h"

/* Host code includes the vendors' headers too, so their folders are searched. No header is included unasked. */
static void finish(Side *side, bool freestanding)
{
    side->builtin_headers |= host_target_needs_stand_ins(side->host_target);
    side->follows_sdk = !side->builtin_headers;
    strings_add(side->arguments, "-x", side_is_cxx(side) ? "c++" : "c", NULL);
    /* First of all, so that it also stands before an SDK that the user's flags name. */
    strings_add(side->arguments, "-I", sdk_adapter_folder(), NULL);
    /* The real headers need a C++ library. */
    driver_add_sdk(side, side->arguments, VENDOR_NVIDIA, side->builtin_headers || freestanding);
    driver_add_sdk(side, side->arguments, VENDOR_AMD, side->builtin_headers || freestanding);
    /* Some of CUDA's that have no stand-in do without one. */
    if (freestanding && !side->builtin_headers && sdk_find(VENDOR_NVIDIA)->include)
        sdk_add_folders(side->last_folders, VENDOR_NVIDIA, false);
    if (side_is_cxx(side))
        strings_add_once(side->last_folders, path_join(sdk_builtin_folder(), "old_opencl"));
    strings_extend(side->scan_arguments, side->arguments);
}

static bool has_c_library(const Side *side, const char *target)
{
    return path_exists(path_join("/usr/include", target)) || path_exists(intern_format("/usr/%s/include", target)) ||
           !host_target_needs_stand_ins(target) || flags_value(side->flags, "--sysroot=");
}

static bool locate_for_target(Side *side, const char *target, GError **error)
{
    if (!(side->program ? driver_adopt(side, side->program, error) : driver_adopt_clang(side, NULL, error)))
        return false;
    if (!side->compiler->clang_major) {
        strings_add(side->scan_arguments, intern_format("--target=%s", side->target), NULL);
        finish(side, false);
        return true;
    }
    side->target = target;
    strings_add(side->arguments, intern_format("--target=%s", target), NULL);
    strings_add(side->system_folders, intern_format("/usr/%s/include", target), NULL);
    if (is_microsoft_target(target))
        microsoft_add_arguments(side, target, side->arguments);
    bool freestanding = !has_c_library(side, target);
    if (freestanding)
        driver_add_freestanding(side, side->arguments);
    finish(side, freestanding);
    return true;
}

static bool locate_cross(Side *side, GError **error)
{
    return locate_for_target(side, side->architecture, error);
}

static bool locate_host(Side *side, GError **error)
{
    if (side->host_target)
        return locate_for_target(side, side->host_target, error);
    const char *variable = side_is_cxx(side) ? "CXX" : "CC", *program = side->program;
    if (!program && g_getenv(variable) && *g_getenv(variable))
        program = g_getenv(variable);
    if (!program && !(program = path_find_program(side_is_cxx(side) ? "c++" : "cc")))
        return FAIL(error, "%s was not found on PATH; install g++, or set %s", side_is_cxx(side) ? "c++" : "cc",
                    variable);
    if (!driver_adopt(side, program, error))
        return false;
    if (!side->can.exact_scan)
        strings_add(side->scan_arguments, intern_format("--target=%s", side->target), NULL);
    finish(side, false);
    return true;
}

const Toolchain host_toolchain = {locate_host, driver_invoke};
const Toolchain cross_toolchain = {locate_cross, driver_invoke};
