/* What clang's CUDA and HIP modes share: the choice of the pass, of the host's target and of the headers. */
#include "side/c/toolchain/toolchain.h"

#include "base/own_clang.h"
#include "project/build/nvcc_command.h"

bool host_target_needs_stand_ins(const char *host_target)
{
    return host_target && !text_matches(host_target, "\\Ax86_64-(\\w+-)?linux");
}

void gpu_mode_add_pass(Side *side, GPtrArray *arguments, bool builtin)
{
    if (side->kind->role == ROLE_DEVICE)
        strings_add(arguments, "--offload-device-only", NULL);
    else /* Kernels are registered only if there is a binary to register. */
        strings_add(arguments, "--offload-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null",
                    NULL);
    if (side->host_target)
        strings_add(arguments, intern_format("--target=%s", side->host_target), NULL);
    if (host_target_needs_stand_ins(side->host_target))
        driver_add_freestanding(side, arguments);
    driver_add_sdk(side, arguments, side->kind->vendor, builtin);
}

void gpu_mode_take_architecture(Side *side)
{
    if (!side->kind->vendor || strchr(side->name, ':'))
        return;
    const char *form =
        side->kind->vendor == VENDOR_AMD ? "\\A--offload-arch=(gfx[-+\\w:]+)\\z" : "\\A--offload-arch=(sm_\\w+)\\z";
    FOR_EACH (const char, flag, side->flags)
        if (text_capture(flag, form))
            side->architecture = text_capture(flag, form);
}

static void add_arguments(Side *side, GPtrArray *arguments)
{
    if (side->kind->vendor == VENDOR_AMD)
        hip_add_arguments(side, arguments, side->builtin_headers);
    else
        cuda_add_arguments(side, arguments, side->builtin_headers);
}

static bool knows_architecture(const Compiler *clang, const Side *side)
{
    if (clang->clang_major >= 16 && side->architecture == intern(side->kind->architecture))
        return true;
    g_autoptr(GPtrArray) question = g_ptr_array_copy(clang->command, NULL, NULL);
    strings_add(question, "-###", "-x", side->kind->vendor == VENDOR_AMD ? "hip" : "cuda", "--offload-device-only",
                intern_format("--offload-arch=%s", side->architecture), "-nogpuinc", "-nogpulib",
                "--cuda-path=/nonexistent", "-S", "/dev/null", NULL);
    /* An older clang ends with status 0 all the same. */
    return !program_refusal(question, "") && !text_matches(program_answer(question, NULL), "^\\S+ error: ");
}

static bool check_architecture(const Side *side, GError **error)
{
    if (knows_architecture(side->compiler, side))
        return true;
    bool is_real =
        side->kind->vendor == VENDOR_AMD ? hip_check_architecture(side, error) : cuda_check_architecture(side, error);
    return is_real && FAIL(error,
                           "%s does not know the architecture %s; if it is too old for that, name a newer clang with "
                           "--side-compiler %s=PROGRAM",
                           side->description, side->architecture, side->name);
}

/* These pairs are known to compile. Their trial stops after the preprocessor, which still finds a missing library. */
static bool is_known_pair(const Compiler *clang, Vendor vendor, unsigned version)
{
    unsigned oldest = vendor == VENDOR_AMD ? 50200000 : 12000;
    return clang->clang_major >= 19 && clang->clang_major <= 22 && version >= oldest &&
           version <= sdk_stand_in_version(vendor);
}

/* The first error of the side's clang on a source that has nothing but the SDK's runtime header; or NULL. Both passes
 * and all architectures ask the same question, so that they read the same headers. */
static const char *sdk_refusal(const Side *side)
{
    Vendor vendor = side->kind->vendor;
    const Sdk *sdk = sdk_find(vendor);
    const char *header = path_join(sdk->include, vendor == VENDOR_AMD ? "hip/hip_runtime.h" : "cuda_runtime.h");
    g_autoptr(Side) trial = side_new(vendor == VENDOR_AMD ? "amdgcn" : "nvptx:sm_80", NULL);
    trial->compiler = side->compiler;
    trial->can = side->can;
    FOR_EACH (const char, flag, side->flags)
        if (flag_is(flag, FLAG_TOOL_FOLDER | FLAG_CHOOSES_LIBRARY))
            strings_add(trial->flags, flag, NULL);
    add_arguments(trial, trial->arguments);
    host_library_show_to_clang(trial);

    g_autoptr(GPtrArray) question = g_ptr_array_copy(side->compiler->command, NULL, NULL);
    strings_extend(question, trial->arguments);
    strings_extend(question, trial->flags);
    side_add_last_folders(trial, question);
    strings_add(question, "-w", "-include", header, "/dev/null", NULL);
    if (is_known_pair(side->compiler, vendor, sdk->version))
        strings_add(question, "-M", "-o", "-", NULL);
    else
        strings_add(question, "-fsyntax-only", NULL);
    return program_refusal(question, intern_format("%s %s", file_stamp(header), file_stamp(sdk->include)));
}

static bool choose_headers(Side *side, GError **error)
{
    Vendor vendor = side->kind->vendor;
    side->follows_sdk = side->built_apart && !side->builtin_headers;
    side->builtin_headers |= host_target_needs_stand_ins(side->host_target);
    if (side->builtin_headers)
        return true;
    const Sdk *sdk = sdk_find(vendor);
    if (sdk->problem)
        return FAIL(error, "%s", sdk->problem);
    const char *refusal = sdk->include ? sdk_refusal(side) : NULL;
    side->builtin_headers = !sdk->include || refusal;
    if (refusal) {
        side->sdk_refusal = intern_format("%s cannot read the headers of %s (%s)", side->description,
                                          sdk_release_name(vendor, sdk->version), refusal);
        side->note = side->sdk_refusal;
        side->follows_sdk = true;
    }
    return true;
}

/* Such a scan only lists names. So another GPU serves if the side's is newer than libclang, and so do the stand-ins if
 * its SDK is. */
void gpu_mode_add_scan_arguments(Side *side)
{
    if (side->kind->vendors_own) {
        nvcc_add_environment_flags(side->flags);
        /* Older code includes headers that only declared functions, and are gone. */
        strings_add_once(side->last_folders, path_join(sdk_builtin_folder(), "missing"));
    }
    Side scanned = *side;
    const Compiler *own = compiler_identify(own_clang(), true, NULL);
    if (own) {
        scanned.compiler = own;
        scanned.can.exact_scan = true;
        if (!knows_architecture(own, side))
            scanned.architecture = intern(side->kind->architecture);
        if (!side->builtin_headers && sdk_find(side->kind->vendor)->include && sdk_refusal(&scanned))
            scanned.builtin_headers = scanned.follows_sdk = true;
    }
    add_arguments(&scanned, side->scan_arguments);
}

bool gpu_mode_locate(Side *side, const char *preferred, GError **error)
{
    if (!driver_adopt_clang(side, preferred, error) || !check_architecture(side, error) || !choose_headers(side, error))
        return false;
    side->can.scans_kernels = true;
    /* size_t has another mangled name on Windows, and an object's stubs have Microsoft's names. */
    side->can.launches_by_name =
        side->kind->role == ROLE_HOST &&
        (side->built_apart || (is_microsoft_target(side->host_target) && !side->can.exact_scan));
    add_arguments(side, side->arguments);
    if (side->can.exact_scan)
        strings_extend(side->scan_arguments, side->arguments);
    else
        gpu_mode_add_scan_arguments(side);
    if (side->kind->role == ROLE_DEVICE) {
        side->target = gpu_target(side);
        side->keep = "__attribute__((device))";
    } else if (side->host_target) {
        side->target = side->host_target;
    }
    return true;
}

const char *gpu_target(const Side *side)
{
    const char *triple = side->kind->vendor == VENDOR_AMD ? "amdgcn-amd-amdhsa" : "nvptx64-nvidia-cuda";
    return intern_format("%s--%s", triple, side->architecture);
}
