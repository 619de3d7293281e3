/* NVRTC and hipRTC. They are libraries, which kabicheck-probe loads. */
#include "side/c/toolchain/toolchain.h"

#include "base/scratch.h"

static const char *library_version(const char *library)
{
    const char *version = text_capture(library, "\\.so\\.([\\d.]+)[-\\w]*$");
    return version ? version : "?";
}

static bool locate_nvrtc(Side *side, GError **error)
{
    side->tool = side->program ? path_real(side->program) : sdk_library(VENDOR_NVIDIA, "libnvrtc.so");
    if (!side->tool)
        return FAIL(error, "%s", sdk_lack(VENDOR_NVIDIA, "libnvrtc"));
    if (!cuda_check_architecture(side, error))
        return false;
    side->description = intern_format("NVRTC %s", library_version(side->tool));
    side->target = gpu_target(side);
    side->keep = "__device__";
    side->builtin_headers = false;
    side->follows_sdk = true;
    side->can.vague = true;
    strings_add(side->arguments, nvcc_architecture_flag(side), "--diag-suppress=265", "-w", "-default-device", NULL);
    cuda_add_arguments(side, side->scan_arguments, true);
    /* It has no host, and defines none of a host's macros. */
    strings_add(side->scan_arguments, "-ffreestanding", "-D__CUDACC_RTC__", "-U__x86_64__", "-U__x86_64", "-U__amd64__",
                "-U__aarch64__", "-U__linux__", "-U__linux", "-U__unix__", "-U__GNUC__", NULL);
    sdk_add_folders(side->last_folders, VENDOR_NVIDIA, false);
    /* Unlike other compilers, it does not search /usr/include unasked, where Debian has CUDA's headers. */
    if (sdk_find(VENDOR_NVIDIA)->include)
        strings_add_once(side->last_folders, sdk_find(VENDOR_NVIDIA)->include);
    return true;
}

static bool locate_hiprtc(Side *side, GError **error)
{
    side->tool = side->program ? path_real(side->program) : sdk_library(VENDOR_AMD, "libhiprtc.so");
    if (!side->tool) /* before HIP 5.3 it was part of the runtime */
        side->tool = sdk_library(VENDOR_AMD, "libamdhip64.so");
    if (!side->tool)
        return FAIL(error, "%s", sdk_lack(VENDOR_AMD, "hipRTC"));
    if (!hip_check_architecture(side, error))
        return false;
    side->description = intern_format("hipRTC %s", library_version(side->tool));
    side->target = gpu_target(side);
    side->keep = "__attribute__((device, used))";
    side->builtin_headers = false;
    side->follows_sdk = true;
    strings_add(side->arguments, intern_format("--gpu-architecture=%s", side->architecture), "-fno-access-control",
                "-w", "-ferror-limit=0", NULL);
    hip_add_arguments(side, side->scan_arguments, true);
    strings_add(side->scan_arguments, "-ffreestanding", "-include", "hip/hip_runtime.h", "-D__HIPCC_RTC__", NULL);
    return true;
}

static bool invoke(const Side *side, Invocation *call, GError **error)
{
    if (call->goal == GOAL_PREPROCESS)
        return driver_imitate(side, call, error);
    GPtrArray *arguments = call->command.arguments;
    bool nvidia = side->kind->vendor == VENDOR_NVIDIA;
    g_autofree char *text = g_strconcat(nvidia ? nvcc_debug_undefinition(side) : "", call->text, NULL);
    const char *source = scratch_write(call->folder, side_source_name(side), text, error);
    if (!source)
        return false;
    strings_add(arguments, path_installed("kabicheck-probe"), "--compile", side->kind->name, side->tool, source,
                call->product, NULL);
    strings_extend(arguments, side->arguments);
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    side_add_flags(side, flags);
    FOR_EACH (const char, flag, flags) {
        if (flag_folder(flag))
            flag = intern_format("-I%s", flag_folder(flag));
        else if (nvidia && nvcc_standard(flag))
            flag = intern_format("-std=%s", nvcc_standard(flag));
        strings_add(arguments, flag, NULL);
    }
    FOR_EACH (const char, folder, side->last_folders)
        strings_add(arguments, intern_format("-I%s", folder), NULL);
    if (call->goal == GOAL_LAYOUTS && nvidia)
        strings_add(arguments, "-G", NULL);
    else if (call->goal == GOAL_LAYOUTS)
        strings_add(arguments, "-g", "-fstandalone-debug", NULL);
    strings_extend(arguments, call->extra);
    return true;
}

const Toolchain nvrtc_toolchain = {locate_nvrtc, invoke};
const Toolchain hiprtc_toolchain = {locate_hiprtc, invoke};
