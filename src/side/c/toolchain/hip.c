/* clang's HIP mode. */
#include "side/c/toolchain/toolchain.h"

#include "base/source.h"

bool hip_check_architecture(const Side *side, GError **error)
{
    return side_check_architecture(
        side,
        "gfx600 gfx601 gfx602 gfx700 gfx701 gfx702 gfx703 gfx704 gfx705 gfx801 gfx802 gfx803 gfx805 gfx810 gfx900 "
        "gfx902 "
        "gfx904 gfx906 gfx908 gfx909 gfx90a gfx90c gfx940 gfx941 gfx942 gfx950 gfx1010 gfx1011 gfx1012 gfx1013 gfx1030 "
        "gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 "
        "gfx1153 gfx1200 gfx1201 gfx1250 gfx1251 gfx9-generic gfx9-4-generic gfx10-1-generic gfx10-3-generic "
        "gfx11-generic gfx12-generic",
        error);
}

/* HIP 5's headers use what clang has since withdrawn. The values are those of clang 19: giving every pass 64 lanes
 * would hide a real mismatch. */
static void support_old_headers(const Side *side, GPtrArray *arguments)
{
    bool narrow = side->kind->role == ROLE_DEVICE && g_str_has_prefix(side->architecture, "gfx1") &&
                  !strings_contain(side->flags, "-mwavefrontsize64");
    strings_add(arguments, narrow ? "-D__AMDGCN_WAVEFRONT_SIZE=32" : "-D__AMDGCN_WAVEFRONT_SIZE=64",
                "-D__llvm_amdgcn_rcp_f16(x)=(1/(x))", "-D__llvm_amdgcn_rcp_2f16(x)=(1/(x))", NULL);
}

void hip_add_arguments(Side *side, GPtrArray *arguments, bool builtin)
{
    const char *root = builtin ? NULL : sdk_root(VENDOR_AMD);
    strings_add(arguments, "-x", "hip", intern_format("--offload-arch=%s", side->architecture), "-nogpulib", NULL);
    if (side->kind->role == ROLE_DEVICE)
        strings_add(arguments, "--no-gpu-bundle-output", NULL);
    driver_add_pass(side, arguments, !root);
    if (root)
        strings_add(arguments, intern_format("--rocm-path=%s", root), NULL);
    else
        strings_add(arguments, "-nogpuinc", "-include", "kabicheck_hip_language.h", NULL);
    const Source *version = root ? source_get(path_join(root, "include/hip/hip_version.h")) : NULL;
    if (!root || (version && text_matches(version->code, "HIP_VERSION_MAJOR\\s+[1-6]\\b")))
        support_old_headers(side, arguments);
}

static bool locate(Side *side, GError **error)
{
    /* The real headers need the C++ library of the host that they are compiled for. */
    side->builtin_headers |= !sdk_root(VENDOR_AMD) || (side->host_target && !strstr(side->host_target, "x86_64-linux"));
    const char *bundled = side->builtin_headers ? NULL : path_join(sdk_root(VENDOR_AMD), "llvm/bin/clang");
    if (!hip_check_architecture(side, error) ||
        !driver_adopt_clang(side, bundled && path_exists(bundled) ? bundled : NULL, error))
        return false;
    hip_add_arguments(side, side->arguments, side->builtin_headers);
    strings_extend(side->scan_arguments, side->arguments);
    side->runtime_header = "<hip/hip_runtime.h>";
    if (side->kind->role == ROLE_DEVICE) {
        side->target = intern_format("amdgcn-amd-amdhsa--%s", side->architecture);
        side->keep = "__attribute__((device))";
    } else if (side->host_target) {
        side->target = side->host_target;
    }
    return true;
}

const Toolchain hip_toolchain = {locate, driver_invoke};
