/* GCC and clang, in whatever language the side's arguments choose. */
#include "side/c/toolchain/toolchain.h"

#include "base/own_clang.h"
#include "base/scratch.h"
#include "side/c/toolchain/bodies.h"

/* Older ones have no --offload-device-only. */
enum { OLDEST_CLANG = 15 };

bool driver_adopt(Side *side, const char *program, GError **error)
{
    const Compiler *compiler = compiler_identify(program, side->kind->language != LANGUAGE_C, error);
    if (!compiler)
        return false;
    side->compiler = compiler;
    side->tool = compiler->command->pdata[0];
    side->description = compiler->description;
    side->target = compiler->target;
    strings_extend(side->system_folders, compiler->folders);
    bool ours = compiler->command->len == 1 && path_real(side->tool) == path_real(own_clang());
    side->can = (Capabilities){
        .exact_scan = ours,
        .scans_kernels = ours,
        .lists_types = !ours,
        .skips_bodies = ours || compiler->clang_major >= 21,
        .gnu_precompiled = !compiler->clang_major,
        .scan_precompiled = ours,
    };
    return true;
}

bool driver_adopt_clang(Side *side, const char *preferred, GError **error)
{
    const char *program = side->program ? side->program : preferred;
    if (!program)
        program = path_find_program(own_clang());
    if (!program)
        program = path_find_program("clang-" G_STRINGIFY(KABICHECK_LLVM_MAJOR));
    if (!program)
        program = path_find_program("clang");
    if (!program)
        return FAIL(error, "clang was not found on PATH; install clang-%d, or name one with --side-compiler",
                    KABICHECK_LLVM_MAJOR);
    if (!driver_adopt(side, program, error))
        return false;
    if (!side->compiler->clang_major)
        return FAIL(error, "this side needs clang, and %s is %s", program, side->description);
    if (side->compiler->clang_major < OLDEST_CLANG)
        return FAIL(error,
                    "%s (%s) is too old: this side needs clang %d or later; name one with --side-compiler %s=PROGRAM",
                    side->description, program, OLDEST_CLANG, side->name);
    return true;
}

void driver_add_sdk(Side *side, GPtrArray *arguments, Vendor vendor, bool builtin)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    builtin = sdk_add_folders(folders, vendor, builtin);
    if (builtin && side->follows_sdk)
        sdk_lend_version(arguments, vendor);
    FOR_EACH (const char, folder, folders) {
        strings_add_once(side->system_folders, folder);
        /* An SDK that the user's own flags name comes before the one that we found, but not before the stand-ins. */
        if (builtin && sdk_find(vendor)->include)
            strings_add(arguments, "-isystem", folder, NULL);
        else
            strings_add_once(side->sdk_folders, folder);
    }
}

void driver_add_freestanding(Side *side, GPtrArray *arguments)
{
    /* Without the target's C library, clang's own stdint.h and stddef.h still serve. */
    strings_add(arguments, "-ffreestanding", NULL);
    strings_add_once(side->last_folders, path_join(sdk_builtin_folder(), "freestanding"));
}

/* Bitcode is the cheapest to make and to read, but only the build of LLVM that wrote it is sure to read it: AMD's adds
 * a field to its debug records. So any other clang writes an object, or for NVIDIA's GPUs PTX. */
static void choose_product(const Side *side, GPtrArray *arguments)
{
    /* SPIR has no other form, so SYCL's host pass would gain nothing by one. */
    bool has_only_bitcode = g_str_has_prefix(side->target, "spir") || side->kind->language == LANGUAGE_SYCL;
    if (side->can.exact_scan || has_only_bitcode)
        strings_add(arguments, "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes", NULL);
    else if (g_str_has_prefix(side->target, "nvptx"))
        strings_add(arguments, "-S", "--cuda-noopt-device-debug", "-fno-gpu-rdc", NULL);
    else if (g_str_has_prefix(side->target, "amdgcn")) /* -c would link, and miss the device library. */
        strings_add(arguments, "-S", "-Xclang", "-emit-obj", NULL);
    else
        strings_add(arguments, "-c", NULL);
}

static void ask_for_layouts(const Side *side, const Invocation *call, GPtrArray *arguments)
{
    unsigned clang = side->compiler->clang_major;
    strings_add(arguments, "-g", NULL);
    if (side_is_cxx(side))
        strings_add(arguments, "-fno-access-control", NULL);
    if (!clang) {
        /* As a whole program, a source has few functions to optimise, and its types are still described. */
        strings_add(arguments, "-c", "-fno-eliminate-unused-debug-types", "-fwhole-program", NULL);
        if (side_is_cxx(side))
            strings_add(arguments, "-femit-class-debug-always", NULL);
        if (call->goal == GOAL_LAYOUTS && call->precompiled)
            strings_add(arguments, "-include",
                        intern_span(call->precompiled, strlen(call->precompiled) - strlen(".gch")), NULL);
        return;
    }
    /* The driver's own flags for these are ignored for nvptx, or cancel one another. */
    strings_add(arguments, "-gdwarf", "-Xclang",
                side->can.lists_types ? "-debug-info-kind=unused-types" : "-debug-info-kind=standalone", NULL);
    choose_product(side, arguments);
    /* libclang wrote it with this record. From C++20 on, clang refuses it without. */
    if (call->precompiled)
        strings_add(arguments, "-Xclang", "-detailed-preprocessing-record", "-include-pch", call->precompiled, NULL);
}

static bool add_source(const Side *side, Invocation *call, GError **error)
{
    const char *source = scratch_write(call->folder, side_source_name(side), call->text, error);
    if (call->slice_step != SLICE_PREPROCESS) {
        call->dependencies = path_join(call->folder, "dependencies");
        strings_add(call->command.arguments, "-MD", "-MF", call->dependencies, "-o", call->product, NULL);
    }
    strings_add(call->command.arguments, source, NULL);
    return source != NULL;
}

bool driver_invoke(const Side *side, Invocation *call, GError **error)
{
    GPtrArray *arguments = call->command.arguments;
    strings_extend(arguments, side->compiler->command);
    strings_extend(arguments, side->arguments);
    side_add_flags(side, arguments);
    side_add_last_folders(side, arguments);
    strings_add(arguments, "-w", NULL);
    /* -w spares the warnings that clang has made errors, which older code still meets. */
    if (side->compiler->clang_major)
        strings_add(arguments, "-Wno-everything", "-ferror-limit=0", "-fno-spell-checking", "-fno-crash-diagnostics",
                    NULL);
    if (call->skip_bodies && side->compiler->clang_major >= 21)
        strings_add(arguments, "-Xclang", "-skip-function-bodies", NULL);
    else if (call->skip_bodies && side->can.skips_bodies)
        strings_add(arguments, intern_format("-fplugin=%s", path_installed("libexec/kabicheck/skip-bodies.so")), NULL);
    else if (call->skip_bodies && !bodies_empty(side->failing_bodies, call->folder, arguments, error))
        return false;
    switch (call->goal) {
    case GOAL_PRECOMPILE:
        call->product = call->precompiled;
        strings_add(arguments, "-x", side_is_cxx(side) ? "c++-header" : "c-header", NULL);
        G_GNUC_FALLTHROUGH;
    case GOAL_LAYOUTS:
        ask_for_layouts(side, call, arguments);
        break;
    case GOAL_PREPROCESS:
        strings_add(arguments, "-E", call->slice_step == SLICE_PREPROCESS ? "-ftrack-macro-expansion=0" : "-dD", NULL);
        break;
    case GOAL_CODE:
        strings_add(arguments, "-O2", NULL);
        if (side_is_cxx(side))
            strings_add(arguments, "-fno-access-control", NULL);
        break;
    }
    strings_extend(arguments, call->extra);
    return add_source(side, call, error);
}

bool driver_imitate(const Side *side, Invocation *call, GError **error)
{
    g_autoptr(GPtrArray) scan = side_scan_command(side);
    strings_extend(call->command.arguments, scan);
    strings_add(call->command.arguments, "-E", "-dD", NULL);
    return add_source(side, call, error);
}
