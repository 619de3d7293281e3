/* The plain hosts: the system's compilers, and clang for other targets. */
#include "side/c/toolchain/toolchain.h"

/* Host code includes the vendors' headers too, so their folders are searched. No header is included unasked. */
static void finish(Side *side)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    bool forced = side->builtin_headers;
    sdk_add_folders(folders, VENDOR_NVIDIA, forced);
    sdk_add_folders(folders, VENDOR_AMD, forced);
    strings_add(side->arguments, "-x", side_is_cxx(side) ? "c++" : "c", NULL);
    /* First of all, so that it also stands before an SDK that the user's flags name. */
    strings_add(side->arguments, "-I", sdk_adapter_folder(), NULL);
    FOR_EACH (const char, folder, folders) {
        if (forced)
            strings_add(side->arguments, "-isystem", folder, NULL);
        strings_add(forced ? side->system_folders : side->last_folders, folder, NULL);
    }
    strings_extend(side->scan_arguments, side->arguments);
}

static bool locate_for_target(Side *side, const char *target, GError **error)
{
    if (!(side->program ? driver_adopt(side, side->program, error) : driver_adopt_clang(side, NULL, error)))
        return false;
    if (side->compiler->clang_major) {
        side->target = target;
        strings_add(side->arguments, intern_format("--target=%s", target), NULL);
        /* Without the target's C library, clang's own stdint.h and stddef.h still serve. */
        if (!path_exists(path_join("/usr/include", target)) && !path_exists(intern_format("/usr/%s/include", target)) &&
            !text_matches(strings_join(side->flags, " "), "sysroot"))
            strings_add(side->arguments, "-ffreestanding", NULL);
        strings_add(side->system_folders, intern_format("/usr/%s/include", target), NULL);
    } else {
        strings_add(side->scan_arguments, intern_format("--target=%s", side->target), NULL);
    }
    finish(side);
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
    finish(side);
    return true;
}

const Toolchain host_toolchain = {locate_host, driver_invoke};
const Toolchain cross_toolchain = {locate_cross, driver_invoke};
