/* clang's HIP mode. */
#include "side/c/toolchain/toolchain.h"

/* As HIP_VERSION has them */
enum { HIP_6 = 60000000, HIP_7_2 = 70200000 };

bool hip_check_architecture(const Side *side, GError **error)
{
    return side_check_architecture(
        side,
        "gfx600 gfx601 gfx602 gfx700 gfx701 gfx702 gfx703 gfx704 gfx705 gfx801 gfx802 gfx803 gfx805 gfx810 gfx900 "
        "gfx902 gfx904 gfx906 gfx908 gfx909 gfx90a gfx90c gfx940 gfx941 gfx942 gfx950 gfx1010 gfx1011 gfx1012 gfx1013 "
        "gfx1030 "
        "gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 "
        "gfx1153 gfx1200 gfx1201 gfx1250 gfx1251 gfx9-generic gfx9-4-generic gfx10-1-generic gfx10-3-generic "
        "gfx11-generic gfx12-generic",
        error);
}

/* The clang of every ROCm before 7.2 defines these, and HIP's headers and their users rely on it. clang 22 does not.
 * The values are those of clang 19: giving every pass 64 lanes would hide a real mismatch. */
static void define_wavefront_size(const Side *side, GPtrArray *arguments)
{
    bool narrow = side->kind->role == ROLE_DEVICE && g_str_has_prefix(side->architecture, "gfx1") &&
                  !strings_contain(side->flags, "-mwavefrontsize64");
    int lanes = narrow ? 32 : 64;
    strings_add(arguments, intern_format("-D__AMDGCN_WAVEFRONT_SIZE=%d", lanes),
                intern_format("-D__AMDGCN_WAVEFRONT_SIZE__=%d", lanes), NULL);
}

void hip_add_arguments(Side *side, GPtrArray *arguments, bool builtin)
{
    const Sdk *sdk = builtin ? NULL : sdk_find(VENDOR_AMD);
    builtin = builtin || !sdk->include;
    strings_add(arguments, "-x", "hip", intern_format("--offload-arch=%s", side->architecture), "-nogpulib", NULL);
    if (side->kind->role == ROLE_DEVICE)
        strings_add(arguments, "--no-gpu-bundle-output", NULL);
    /* clang 19 takes an older version by default, which no generic target has. */
    if (strstr(side->architecture, "-generic"))
        strings_add(arguments, "-mcode-object-version=6", NULL);
    gpu_mode_add_pass(side, arguments, builtin);
    unsigned clang = side->compiler ? side->compiler->clang_major : KABICHECK_LLVM_MAJOR;
    if (clang >= 22 && (builtin || sdk->version < HIP_7_2))
        define_wavefront_size(side, arguments);
    if (builtin) {
        strings_add(arguments, "-nogpuinc", "-include", "kabicheck_hip_language.h", NULL);
        return;
    }
    strings_add(arguments, intern_format("--rocm-path=%s", sdk->root), NULL);
    /* clang would otherwise take HIP's headers from that variable, whichever SDK the other sides read. */
    if (g_getenv("HIP_PATH"))
        strings_add(arguments, intern_format("--hip-path=%s", sdk->root), NULL);
    /* Without the file in which an SDK states its version, clang takes it for HIP 3. */
    if (sdk->version)
        strings_add(arguments,
                    intern_format("--hip-version=%u.%u.%u", sdk->version / 10000000, sdk->version / 100000 % 100,
                                  sdk->version % 100000),
                    NULL);
    if (sdk->version < HIP_6)
        strings_add(arguments, "-include", path_join(sdk_builtin_folder(), "common/before_hip_5.h"), NULL);
}

/* The one that a ROCm install brings, or NULL. */
static const char *amds_clang(const Side *side)
{
    if (side->builtin_headers || host_target_needs_stand_ins(side->host_target) || !sdk_find(VENDOR_AMD)->include)
        return NULL;
    const char *root = sdk_find(VENDOR_AMD)->root;
    const char *program = path_find_program(path_join(root, "llvm/bin/clang"));
    return program ? program : path_find_program(path_join(root, "lib/llvm/bin/clang"));
}

static bool locate(Side *side, GError **error)
{
    side->runtime_header = "<hip/hip_runtime.h>";
    return gpu_mode_locate(side, amds_clang(side), error);
}

const Toolchain hip_toolchain = {locate, driver_invoke};
