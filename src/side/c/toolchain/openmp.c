#include "side/c/toolchain/openmp.h"

#include "base/own_clang.h"
#include "model/harness_names.h"
#include "side/c/toolchain/toolchain.h"

#define BLANK "(?:[ \\t]|\\\\\\r?\\n)+"
#define REGION "\\bomp" BLANK "target\\b(?!" BLANK "(?:enter|exit|update|data)\\b)"
#define DECLARE_TARGET "\\bomp" BLANK "(?:begin" BLANK ")?declare(?:_|" BLANK ")target\\b"

/* Older ones have another driver for OpenMP, which cannot stop after one pass. */
enum { OLDEST_CLANG = 16 };

/* Graphics code is full of "compute" and "target". */
static bool has_word_omp(const char *code)
{
    for (const char *at = code; (at = strstr(at, "omp")); at++)
        if (at == code || !g_ascii_isalpha(at[-1]))
            return true;
    return false;
}

/* The line of the first match, or 0. */
static unsigned find(const Source *source, const char *expression, bool in_any_branch)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!source || !strstr(source->code, "target") || !has_word_omp(source->code))
        return 0;
    g_regex_match(pattern(expression), source->code, 0, &match);
    for (int start = 0; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 0, &start, NULL);
        unsigned line = source_line_of(source, (size_t)start);
        if (in_any_branch || !source_branch_at(source, line))
            return line;
    }
    return 0;
}

unsigned openmp_first_region(const Source *source)
{
    return find(source, REGION, true);
}

bool openmp_has_region(const char *text)
{
    return text_matches(text, REGION);
}

bool openmp_may_have_device_code(const Source *source)
{
    return find(source, REGION "|" DECLARE_TARGET, true);
}

bool openmp_has_device_code(const Source *source)
{
    return find(source, REGION "|" DECLARE_TARGET, false);
}

static bool is_for_amd(const Side *side)
{
    return g_str_has_prefix(side->kind->architecture, "gfx");
}

/* Only our own build of LLVM reads a clang's bitcode, and for amdgcn the OpenMP pass writes nothing else. Intel's
 * compiler has neither of our devices. */
static bool can_serve(const Side *side, const Compiler *compiler)
{
    const char *program = compiler->command->pdata[0];
    if (!compiler->clang_major || path_real(program) == path_real(own_clang()))
        return true;
    if (compiler->clang_major < OLDEST_CLANG || text_matches(path_name(program), "\\Aicp?x"))
        return false;
    return side->kind->role == ROLE_HOST || !is_for_amd(side);
}

static bool choose_compiler(Side *side, GError **error)
{
    const Compiler *chosen = side->program ? compiler_identify(side->program, side_is_cxx(side), error) : NULL;
    if (side->program && !chosen)
        return false;
    if (chosen && can_serve(side, chosen))
        return true;
    g_autoptr(Side) trial = side_new(side->kind->name, NULL);
    if (!driver_adopt_clang(trial, NULL, error))
        return false;
    if (chosen)
        side->note = intern_format("%s stood in for %s", trial->description, chosen->description);
    side->program = trial->tool;
    return true;
}

static void add_to_both(Side *side, const char *argument)
{
    strings_add(side->arguments, argument, NULL);
    strings_add(side->scan_arguments, argument, NULL);
}

/* The driver runs a host pass before each device pass, and libclang would take that one. So a scan names the device to
 * the front end itself, and has the host's headers, as the device pass has. */
static void add_device(Side *side)
{
    const char *triple = is_for_amd(side) ? "amdgcn-amd-amdhsa" : "nvptx64-nvidia-cuda";
    const char *const words[] = {"-triple",
                                 triple,
                                 "-aux-triple",
                                 side->target,
                                 "-target-cpu",
                                 side->architecture,
                                 "-tune-cpu",
                                 "",
                                 "-fopenmp-is-target-device"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        strings_add(side->scan_arguments, "-Xclang", words[i], NULL);
    strings_add(side->arguments, intern_format("--offload-arch=%s", side->architecture), "--offload-device-only",
                "-nogpulib", NULL);
    side->target = intern_format("%s--%s", triple, side->architecture);
    side->can.lists_variables = true;
    side->can.ignores_processor = true;
}

static bool locate(Side *side, GError **error)
{
    bool is_device = side->kind->role == ROLE_DEVICE;
    if (is_device && !(is_for_amd(side) ? hip_check_architecture(side, error) : cuda_check_architecture(side, error)))
        return false;
    if (!choose_compiler(side, error) || !host_toolchain.locate(side, error))
        return false;
    add_to_both(side, "-fopenmp");
    side->can.scan_precompiled = side->can.gnu_precompiled = false;
    /* A scan does not enter a region, so they all come from the debug information. */
    side->can.scans_kernels = false;
    /* The host has code for a region under `if(0)` too. Only bitcode shows that it is never launched. */
    side->can.launches_by_name = !is_device && !side->can.exact_scan;
    if (!side->compiler->clang_major) {
        strings_add(side->arguments, "-foffload=disable", NULL);
        side->note = "GCC lays each type out once, for the host and the device alike";
        return true;
    }
    /* The optimiser would merge a region's two functions. */
    strings_add(side->arguments, "-Xclang", "-disable-llvm-passes", NULL);
    if (is_device)
        add_device(side);
    else /* Any GPU makes it launch its regions. */
        strings_add(side->arguments, "--offload-arch=sm_80", "--offload-host-only", "-nogpulib", NULL);
    return true;
}

/* Only what is declared for the target is emitted there. The host pass that runs first must not see the entries, since
 * it may lack a type that the device has. */
static char *harness_for_device(const char *text)
{
    const char *entries = g_strrstr(text, HARNESS_START);
    if (!entries)
        return g_strdup(text);
    return g_strdup_printf("%.*s\n"
                           "#if defined __NVPTX__ || defined __AMDGCN__\n"
                           "#pragma omp declare target\n"
                           "%s\n"
                           "#pragma omp end declare target\n"
                           "#endif\n",
                           (int)(entries - text), text, entries);
}

static bool invoke(const Side *side, Invocation *call, GError **error)
{
    if (!side->can.ignores_processor)
        return driver_invoke(side, call, error);
    /* With no host pass to take it, the driver refuses -mavx2. */
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    FOR_EACH (const char, flag, side->flags)
        if (call->goal != GOAL_PREPROCESS || !flag_is(flag, FLAG_PROCESSOR))
            strings_add(flags, flag, NULL);
    Side device = *side;
    device.flags = flags;
    const char *given = call->text;
    g_autofree char *text = harness_for_device(given);
    call->text = text;
    bool ready = driver_invoke(&device, call, error);
    call->text = given;
    return ready;
}

const Toolchain openmp_toolchain = {.locate = locate, .invoke = invoke};
