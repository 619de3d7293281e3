#include "cli/gate.h"

#include "base/path.h"
#include "check/against.h"
#include "cli/feature.h"
#include "gate/baseline.h"
#include "gate/ignore.h"

static struct {
    const char *baseline, *write_baseline;
    GPtrArray *against;
} given;

static const char *default_baseline;

static const Option options[] = {
    {"--baseline", OPTION_TEXT, &given.baseline, "FILE", "accept the findings that this file records"},
    {"--write-baseline", OPTION_TEXT, &given.write_baseline, "FILE", "record today's findings there"},
    {"--against", OPTION_LIST, &given.against, "FILE",
     "also compare with a binary, a folder of them, or a JSON report"},
    {0},
};

void gate_default_baseline(const char *path)
{
    default_baseline = intern(path);
}

static bool prepare(G_GNUC_UNUSED Plan *plan, GError **error)
{
    return !given.baseline || !given.write_baseline || path_real(given.baseline) == path_real(given.write_baseline) ||
           FAIL(error, "--baseline and --write-baseline name different files; --write-baseline alone updates one");
}

static void finish(Plan *plan)
{
    bool binaries = given.against != NULL;
    if (binaries)
        check_against(plan->run, given.against, plan->partial);
    ignore_comments_apply(plan->run);
    const char *baseline = given.baseline ? given.baseline : default_baseline;
    g_autoptr(GError) error = NULL;
    if (given.write_baseline ? !baseline_record(plan->run, given.write_baseline, binaries, &error)
                             : baseline && !baseline_apply(plan->run, baseline, binaries, &error))
        strings_add(plan->run->errors, error->message, NULL);
}

const Feature gate_feature = {"Known differences and binaries", options, prepare, finish};
