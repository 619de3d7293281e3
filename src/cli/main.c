/* kabicheck: reads the command line, runs the check, and reports. */
#include "base/path.h"
#include "base/scratch.h"
#include "base/store.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "side/flags.h"

#include <stdio.h>

enum { DEFAULT_TIMEOUT = 300 };

static struct {
    const char *jobs, *timeout, *keep;
    bool no_cache, verbose, help, version;
} given;

static const Option options[] = {
    {"-j", OPTION_TEXT, &given.jobs, "N", "run this many compilers at a time"},
    {"--timeout", OPTION_TEXT, &given.timeout, "SECONDS", "the time that one compiler may take (300)"},
    {"--no-cache", OPTION_FLAG, &given.no_cache, NULL, "neither read nor write the cache"},
    {"-v", OPTION_FLAG, &given.verbose, NULL, "print each command, as a shell would take it"},
    {"--keep-temps", OPTION_TEXT, &given.keep, "DIR", "work in this folder, and leave the files there"},
    {"--help", OPTION_FLAG, &given.help, NULL, "print this"},
    {"-h", OPTION_FLAG, &given.help, NULL, NULL},
    {"--version", OPTION_FLAG, &given.version, NULL, "print the version"},
    {0},
};

static const Feature run_feature = {"The run", options, NULL, NULL};

static const Feature *const features[] = {
    &output_feature, &rules_feature, &sides_feature, &project_feature,
    &probe_feature,  &gate_feature,  &fix_feature,   &run_feature,
};

static const char usage[] = "Usage: kabicheck [OPTIONS] [FILE...] [-- COMPILER-FLAGS]\n"
                            "\n"
                            "Compiles each FILE for the host and for GPUs, and reports what they lay out differently.\n"
                            "With no FILE, checks the project that it is run in.\n"
                            "-I, -D, -U, -isystem, -include and -std= are as for a compiler, and go to every side.\n";

static const char epilogue[] =
    "\nExit status: 0 checked and equal, 1 a mismatch, 2 could not check. See kabicheck(1).\n";

static void print_line(const char *line)
{
    (void)fprintf(stderr, "%s\n", line);
}

static bool read_command_line(char **words, Plan *plan, GError **error)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        g_ptr_array_add(tables, (void *)features[i]->options);
    if (!options_parse(words, tables, flags, plan->files, error) || !flags_add(plan->flags, flags, ".", error))
        return false;
    plan->answered = given.help || given.version;
    if (plan->answered)
        plan->product = g_string_new(given.help ? usage : "kabicheck " KABICHECK_VERSION "\n");
    for (size_t i = 0; given.help && i < G_N_ELEMENTS(features); i++)
        options_describe(plan->product, features[i]->title, features[i]->options);
    if (given.help)
        g_string_append(plan->product, epilogue);
    return true;
}

static bool start(GError **error)
{
    unsigned jobs = g_get_num_processors(), seconds = DEFAULT_TIMEOUT;
    if (!option_number("-j", given.jobs, &jobs, error) || !option_number("--timeout", given.timeout, &seconds, error))
        return false;
    process_start(jobs, seconds, given.verbose ? print_line : NULL);
    if (given.keep)
        scratch_keep_in(given.keep);
    else if (given.verbose)
        scratch_keep_for_a_while(path_join(g_get_user_cache_dir(), "kabicheck/verbose"));
    if (!given.no_cache && !given.keep)
        store_open();
    if (!given.verbose)
        progress_start();
    return true;
}

static bool carry_out(char **words, Plan *plan, GError **error)
{
    if (!read_command_line(words, plan, error) || !start(error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(features) && !plan->answered; i++)
        if (features[i]->prepare && !features[i]->prepare(plan, error))
            return false;
    if (plan->answered) {
        progress_stop();
        return output_print(plan->product, error);
    }
    check_units(plan->run, plan->units, plan->steps, progress_update);
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        if (features[i]->finish)
            features[i]->finish(plan);
    progress_stop();
    return output_write(plan, error);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    /* The plan lives until the program ends, which frees a large run quicker than we could. */
    static Plan plan;
    plan = (Plan){.files = g_ptr_array_new(),
                  .flags = g_ptr_array_new(),
                  .units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free),
                  .steps = g_array_new(false, false, sizeof(Step)),
                  .run = run_new()};
    g_autoptr(GError) error = NULL;
    bool done = carry_out(argv + 1, &plan, &error);
    progress_stop();
    scratch_remove();
    store_trim();
    if (!done)
        (void)fprintf(stderr, "kabicheck: error: %s\n", error->message);
    return done ? (int)run_summarize(plan.run).verdict : VERDICT_ERROR;
}
