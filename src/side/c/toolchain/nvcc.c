/* nvcc hands its arguments to a shell and splits them at commas. So it works in the scratch folder and is given only
 * names of our own: folders are reached through links, and definitions stand in a generated header. */
#include "side/c/toolchain/toolchain.h"

#include "base/hash.h"
#include "base/scratch.h"
#include "jobs/store.h"

#include <errno.h>
#include <unistd.h>

const char *nvcc_find(void)
{
    return sdk_find(VENDOR_NVIDIA)->compiler;
}

const char *nvcc_standard(const char *flag)
{
    static const char *const drafts[][2] = {{"98", "03"}, {"0x", "11"}, {"1y", "14"},
                                            {"1z", "17"}, {"2a", "20"}, {"2b", "23"}};
    const char *year = text_capture(flag, "\\A--?std=(?:c|gnu)\\+\\+(\\w\\w)\\z");
    for (size_t i = 0; year && i < G_N_ELEMENTS(drafts); i++)
        if (g_str_equal(year, drafts[i][0]))
            year = drafts[i][1];
    return year ? intern_format("c++%s", year) : NULL;
}

const char *nvcc_debug_undefinition(const Side *side)
{
    return flags_find(side->flags, FLAG_DEVICE_DEBUG) ? "" : "#undef __CUDACC_DEBUG__\n";
}

const char *nvcc_architecture_flag(const Side *side)
{
    return intern_format("-arch=compute_%s", side->architecture + strcspn(side->architecture, G_CSET_DIGITS));
}

/* Ubuntu 22.04's nvcc is older than sm_90, so the default gives way to the newest that there is. */
static bool check_architecture(Side *side, GError **error)
{
    g_autoptr(GPtrArray) question = g_ptr_array_new();
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    strings_add(question, side->tool, "--list-gpu-arch", NULL);
    text_capture_all(program_answer(question, NULL), "^compute_(\\d+)$", known);
    if (!known->len || strings_contain(known, text_capture(side->architecture, "\\Asm_(\\d+)[af]?\\z")))
        return true;
    if (side->architecture == intern(side->kind->architecture) && !strchr(side->name, ':')) {
        side->architecture = intern_format("sm_%s", (const char *)known->pdata[known->len - 1]);
        side->note = intern_format("%s is too old for %s, so it compiles for %s", side->description,
                                   side->kind->architecture, side->architecture);
        return true;
    }
    return cuda_check_architecture(side, error) &&
           FAIL(error, "%s is too old or too new for %s: it compiles for sm_%s", side->description, side->architecture,
                strings_join(known, ", sm_"));
}

static bool find_program(Side *side, GError **error)
{
    const Sdk *sdk = sdk_find(VENDOR_NVIDIA);
    side->tool = side->program ? path_find_program(side->program) : sdk->compiler;
    if (!side->tool && side->program)
        return FAIL(error, "the compiler '%s' was not found", side->program);
    if (!side->tool)
        return FAIL(error, "%s", sdk_lack(VENDOR_NVIDIA, "nvcc"));
    g_autoptr(GPtrArray) question = g_ptr_array_new();
    strings_add(question, side->tool, "--version", NULL);
    const char *answer = program_answer(question, error);
    if (!answer)
        return false;
    const char *version = text_capture(answer, "release .*, V([\\d.]+)");
    if (!version)
        return FAIL(error, "%s does not answer as nvcc does", side->tool);
    side->description = intern_format("nvcc %s", version);
    /* Older ones have no --diag-suppress. */
    if (strverscmp(version, "11.2") < 0)
        return FAIL(error, "%s (%s) is too old: this side needs 11.2 or later", side->description, side->tool);
    return true;
}

static bool locate(Side *side, GError **error)
{
    if (!find_program(side, error) || !check_architecture(side, error))
        return false;
    if (side->host_target && !side->host_program)
        return FAIL(error, "nvcc cannot compile for the host %s here; use cuda-host and nvptx", side->host_target);
    const char *host = side->host_program ? side->host_program : g_getenv("NVCC_CCBIN");
    side->compiler = compiler_identify(host ? host : "g++", true, error);
    if (!side->compiler)
        return false;

    bool device = side->kind->role == ROLE_DEVICE;
    side->target = device ? gpu_target(side) : side->compiler->target;
    side->keep = device ? "__device__" : "";
    side->builtin_headers = false;
    side->can = (Capabilities){.lists_types = !device, .vague = device};
    strings_add(side->arguments, nvcc_architecture_flag(side), NULL);
    /* Each defines a macro, so a build's own command decides. Without one, they let the most code through. */
    if (!side->builds_it)
        strings_add(side->arguments, "--extended-lambda", "--expt-relaxed-constexpr", NULL);
    gpu_mode_add_scan_arguments(side);
    strings_extend(side->system_folders, side->compiler->folders);
    strings_add(side->system_folders, path_real(path_join(path_folder(path_real(side->tool)), "../include")), NULL);
    return true;
}

/* A plain name in the call's folder that leads to the path. An earlier step of the job may have made it. */
static const char *link_to(const Invocation *call, const char *path, const char *name, GError **error)
{
    if (symlink(path, path_join(call->folder, name)) == 0 || errno == EEXIST)
        return name;
    (void)FAIL(error, "cannot make a link in %s: %s", call->folder, g_strerror(errno));
    return NULL;
}

static bool write_anew(const Invocation *call, const char *name, const char *text, GError **error)
{
    (void)unlink(path_join(call->folder, name));
    return scratch_write(call->folder, name, text, error) != NULL;
}

static bool add_folder(Invocation *call, const char *option, const char *folder, GError **error)
{
    GPtrArray *arguments = call->command.arguments;
    const char *link = link_to(call, folder, intern_format("folder%" G_GINT64_MODIFIER "x", hash_text(folder)), error);
    if (g_str_equal(option, "-I") || g_str_equal(option, "-isystem"))
        strings_add(arguments, option, link, NULL);
    else if (link)
        strings_add(arguments, "-Xcompiler", intern_format("%s,%s", option, link), NULL);
    return link != NULL;
}

static void add_definition(GString *definitions, const char *flag)
{
    const char *text = intern_span(flag + 2, strcspn(flag + 2, "\r\n"));
    int name_length = (int)strcspn(text, "=");
    g_string_append_printf(definitions, "#undef %.*s\n", (int)strcspn(text, "=("), text);
    /* The comment keeps a final backslash from joining the next line. */
    if (flag[1] == 'D')
        g_string_append_printf(definitions, "#define %.*s %s /**/\n", name_length, text,
                               text[name_length] ? text + name_length + 1 : "1");
}

static bool add_flag(Invocation *call, const char *flag, bool is_value, GString *definitions, GError **error)
{
    GPtrArray *arguments = call->command.arguments;
    const char *folder = is_value ? NULL : flag_folder(flag);
    if (folder)
        return add_folder(call, intern_span(flag, strlen(flag) - strlen(folder)), folder, error);
    if (!is_value && flag_is(flag, FLAG_MACRO))
        add_definition(definitions, flag);
    else if (!text_matches(flag, "\\A[-+\\w=.,/:]+\\z"))
        return FAIL(error, "nvcc would hand the flag '%s' to a shell, so it is not passed on", flag);
    else if (!is_value && nvcc_standard(flag))
        strings_add(arguments, "-std", nvcc_standard(flag), NULL);
    else if (!is_value && call->goal == GOAL_LAYOUTS && call->slice_step == SLICE_COMPILE &&
             text_matches(flag, "\\A-O[1-3]\\z"))
        return true;
    else if (!is_value && call->goal == GOAL_LAYOUTS && text_matches(flag, "\\A-O[1-3]\\z"))
        /* It defines the same macros, and takes half the time over the host's code. */
        strings_add(arguments, "-Xcompiler", "-Og", NULL);
    else if (!is_value && flag_is(flag, FLAG_FOR_NVCC_HOST))
        strings_add(arguments, "-Xcompiler", flag, NULL);
    else
        strings_add(arguments, flag, NULL);
    return true;
}

static bool add_flags(const Side *side, Invocation *call, GError **error)
{
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    g_autoptr(GString) definitions = g_string_new(nvcc_debug_undefinition(side));
    side_add_flags(side, flags);
    for (unsigned i = 0; i < flags->len; i++)
        if (!add_flag(call, flags->pdata[i], i > 0 && flag_takes_next_word(flags->pdata[i - 1]), definitions, error))
            return false;
    FOR_EACH (const char, folder, side->last_folders)
        if (!add_folder(call, "-idirafter", folder, error))
            return false;
    if (side->host_program) {
        const char *folder = link_to(call, path_folder(side->compiler->command->pdata[0]), "host-compiler", error);
        const char *name = path_name(side->compiler->command->pdata[0]);
        if (!folder ||
            !(text_matches(name, "\\A[-+\\w.]+\\z") || FAIL(error, "nvcc cannot call a compiler named '%s'", name)))
            return false;
        strings_add(call->command.arguments, "-ccbin", path_join(folder, name), NULL);
    }
    /* Through the host compiler, so that it comes before cuda_runtime.h, as -D does. */
    strings_add(call->command.arguments, "-Xcompiler", "-imacros,kabicheck-definitions.h", NULL);
    return write_anew(call, "kabicheck-definitions.h", definitions->str, error);
}

static bool invoke(const Side *side, Invocation *call, GError **error)
{
    GPtrArray *arguments = call->command.arguments;
    bool device = side->kind->role == ROLE_DEVICE;
    call->command.folder = call->folder;
    call->command.temporary = ".";
    strings_add(arguments, side->tool, NULL);
    strings_extend(arguments, side->arguments);
    if (!add_flags(side, call, error))
        return false;
    strings_add(arguments, "-w", "--diag-suppress", "265", "-Xcompiler", "-fno-access-control", NULL);
    /* The guards of the headers that nvcc includes unasked: before the text, and for its launch stubs. */
    if (call->slice_step == SLICE_COMPILE)
        strings_add(arguments, "-Xcompiler", "-D__CUDA_RUNTIME_H__,-D__COMMON_FUNCTIONS_H__", NULL);
    if (call->slice_step == SLICE_PREPROCESS) {
        strings_add(arguments, "-E", NULL);
        if (!device)
            strings_add(arguments, "-Xcompiler", "-U__CUDA_ARCH__,-UCUDA_DOUBLE_MATH_FUNCTIONS", NULL);
        if (!side->compiler->clang_major)
            strings_add(arguments, "-Xcompiler", "-ftrack-macro-expansion=0", NULL);
    } else if (call->goal == GOAL_PREPROCESS) {
        /* nvcc -E is the device pass. */
        strings_add(arguments, "-E", "-Xcompiler", device ? "-dD" : "-dD,-U__CUDA_ARCH__", NULL);
    } else if (device) {
        strings_add(arguments, "-ptx", NULL);
    } else {
        strings_add(arguments, "-c", "-g", "--keep", "-Xcompiler",
                    "-fno-eliminate-unused-debug-types,-femit-class-debug-always", NULL);
        call->stubs = path_join(call->folder, "kabicheck-unit.cudafe1.stub.c");
    }
    if (call->goal == GOAL_LAYOUTS && (device || call->both_passes))
        strings_add(arguments, "-G", NULL);
    if (call->both_passes)
        call->device_product = path_join(call->folder, "kabicheck-unit.ptx");
    if (call->goal != GOAL_PREPROCESS) {
        call->dependencies = path_join(call->folder, "dependencies");
        strings_add(arguments, "-MD", "-MF", "dependencies", NULL);
        /* ptxas rejects OptiX programs. Asked for its version, it assembles nothing. */
        strings_add(arguments, "-Xptxas", "--version", NULL);
    }
    strings_extend(arguments, call->extra);
    if (call->slice_step != SLICE_PREPROCESS)
        strings_add(arguments, "-o", path_name(call->product), NULL);
    strings_add(arguments, side_source_name(side), NULL);
    return write_anew(call, side_source_name(side), call->text, error);
}

const Toolchain nvcc_toolchain = {locate, invoke};
