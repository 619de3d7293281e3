#include "cli/feature.h"

#include "base/path.h"
#include "check/probe.h"

static struct {
    bool probe;
    const char *via, *bundle, *generated;
} given;

static GPtrArray *via;
static Prober *prober;

static const Option options[] = {
    {"--probe", OPTION_FLAG, &given.probe, NULL, "confirm the layouts on the device"},
    {"--probe-via", OPTION_TEXT, &given.via, "COMMAND", "on another machine, as with 'ssh gpu-node'"},
    {"--probe-bundle", OPTION_TEXT, &given.bundle, "FILE", "save the probe, for kabicheck-probe to run later"},
    {"--generated", OPTION_TEXT, &given.generated, "WHEN",
     "read the compiler's code: auto (nvcc, nvrtc), always, never"},
    {0},
};

static bool read_when(GeneratedWhen *when, GError **error)
{
    static const char *const names[] = {
        [GENERATED_AUTO] = "auto", [GENERATED_ALWAYS] = "always", [GENERATED_NEVER] = "never"};
    for (*when = GENERATED_AUTO; *when <= GENERATED_NEVER; ++*when)
        if (!given.generated || g_str_equal(given.generated, names[*when]))
            return true;
    return FAIL(error, "--generated needs auto, always or never, not '%s'", given.generated);
}

/* Quotes part the words as in a shell, but no shell runs. */
static bool read_via(GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(given.via, NULL, &words, error)) {
        g_prefix_error(error, "--probe-via needs a command: ");
        return false;
    }
    via = g_ptr_array_new();
    for (char **word = words; *word; word++)
        strings_add(via, *word, NULL);
    return true;
}

static bool prepare(Plan *plan, GError **error)
{
    GeneratedWhen when = GENERATED_AUTO;
    if (!read_when(&when, error) || (given.via && !read_via(error)))
        return false;
    if (given.bundle && path_exists(given.bundle) && !g_file_test(given.bundle, G_FILE_TEST_IS_REGULAR))
        return FAIL(error, "--probe-bundle needs a regular file, and '%s' is not one", given.bundle);
    prober = prober_new((ProbeOptions){when, given.probe || given.via, via, given.bundle}, plan->units);
    Step step = {prober_step, prober};
    g_array_append_val(plan->steps, step);
    return true;
}

static void finish(Plan *plan)
{
    prober_finish(g_steal_pointer(&prober), plan->run);
}

const Feature probe_feature = {"The probe", options, prepare, finish};
