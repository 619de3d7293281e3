/* kabicheck: settings -> project -> plan -> check -> report. */
#include "base/path.h"
#include "base/scratch.h"
#include "check/advice.h"
#include "check/check.h"
#include "cli/guard.h"
#include "cli/hook.h"
#include "cli/output.h"
#include "cli/replay.h"
#include "cli/tasks.h"
#include "jobs/progress.h"
#include "jobs/store.h"
#include "plan/init.h"
#include "report/asserts.h"
#include "report/plan.h"
#include "settings/command_line.h"

#include <pwd.h>
#include <signal.h>
#include <unistd.h>

/* What the steps make, each from those before it. */
typedef struct {
    Settings settings;
    Project *project; /* NULL if the task needs none */
    Plan plan;
    EarlyReport early;
    Run *run; /* NULL if the task checks nothing */
    Replay replay;
} Work;

static void prepare_process(void)
{
    /* Past `ulimit -f`, a write then fails with a message, and what was begun is removed. */
    (void)signal(SIGXFSZ, SIG_IGN);
    /* A compiler that runs for a fraction of a second spends a tenth of it on page faults, unless it has huge pages. */
    g_setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608", false);
    /* A container may run as a user with no home, of which GLib would warn. Such a run has no cache. */
    const char *home = g_getenv("HOME");
    if (!home || !*home) {
        const struct passwd *user = getpwuid(geteuid());
        g_setenv("HOME", user && *user->pw_dir ? user->pw_dir : "/dev/null", true);
    }
}

static void start_jobs(const Settings *settings)
{
    process_start(settings->jobs, settings->timeout, settings->verbose ? output_remark : NULL);
    if (settings->keep_temps)
        scratch_keep_in(settings->keep_temps);
    else if (settings->verbose)
        scratch_keep_for_a_while(path_join(g_get_user_cache_dir(), "kabicheck/verbose"));
    if (!settings->no_cache && !settings->keep_temps)
        store_open();
}

static bool check(Work *work, GError **error)
{
    const Settings *settings = &work->settings;
    work->run = check_plan(settings, &work->plan, output_listener(&work->early));
    g_autoptr(GString) product = g_string_new("");
    if (settings->task == TASK_DIFF || settings->task == TASK_FIX)
        mend(product, settings, work->project, &work->plan, work->run);
    if (settings->task == TASK_ASSERTS && !run_summarize(work->run).has_failure)
        report_asserts(product, work->run);
    progress_stop();
    bool has_product = settings->task == TASK_DIFF || settings->task == TASK_ASSERTS;
    return output_write(&work->early, work->run, has_product ? product : NULL, error);
}

static bool finds_mismatch(const Settings *settings, const Plan *plan)
{
    g_autoptr(Run) run = check_units(settings, plan, plan->units);
    return run_summarize(run).errors > 0;
}

/* `answer` gets the output of a task that makes no report. */
static bool carry_out(Work *work, GString *answer, GError **error)
{
    const Settings *settings = &work->settings;
    switch (settings->task) {
    case TASK_HELP:
        command_line_describe(answer);
        return true;
    case TASK_VERSION:
        g_string_append(answer, "kabicheck " KABICHECK_VERSION "\n");
        return true;
    case TASK_EXPLAIN:
        return explain_rule(answer, settings->rule, error);
    case TASK_LIST_SIDES:
        list_sides(answer, settings);
        return true;
    default:
        break;
    }
    if (plan_needs_project(settings)) {
        work->project = project_open(settings, error);
        if (!work->project)
            return false;
    }
    if (settings->task == TASK_INIT)
        return init_write(answer, settings, work->project, error);
    work->early.settings = settings;
    if (work->project)
        advise_before_planning(settings, work->project, output_listener(&work->early));
    const Plan *plan = &work->plan;
    if (!plan_make(&work->plan, settings, work->project, finds_mismatch, error))
        return false;
    if (settings->only_if_reached && !plan->units->len && !plan->errors->len && !(plan->census && plan->census->len))
        return true;
    if (settings->task != TASK_PLAN)
        return guard_outputs(settings, work->project, plan, error) && check(work, error);
    report_plan(answer, plan, settings->jobs);
    return true;
}

/* A CI job uploads the report whatever the status, so a check that ends before it has one still writes one. */
static int fail(const Work *work, const char *message)
{
    const Settings *settings = &work->settings;
    output_error(message);
    if (!work->run && settings->task == TASK_CHECK && settings->format != FORMAT_TEXT &&
        guard_allows_early_report(settings, work->project))
        output_write_failure(settings, message);
    return VERDICT_ERROR;
}

/* Gives the exit status. */
static int run_program(Work *work, char **words)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) answer = g_string_new("");
    const Settings *settings = &work->settings;
    int64_t started = g_get_real_time();
    if (!settings_read(&work->settings, words, &error))
        return fail(work, error->message);
    start_jobs(settings);
    work->replay = replay_begin(settings, words, started);
    Verdict verdict = VERDICT_MATCH;
    if (hook_run(settings, words, &verdict) || replay_earlier(&work->replay, &verdict)) {
        scratch_remove();
        return (int)verdict;
    }
    if (!settings->verbose)
        progress_start(output_progress());
    bool done = carry_out(work, answer, &error);
    progress_stop();
    done = done && output_print(answer, &error);
    scratch_remove();
    store_trim();
    if (!done)
        return fail(work, error->message);
    if (!work->run)
        return settings->only_if_reached && !answer->len ? STATUS_NOT_REACHED : VERDICT_MATCH;
    /* A compile database may lead to another root, whose files the replay has not listed. */
    if (work->project && work->project->tree->root == settings->config->root)
        replay_keep(&work->replay, work->run);
    return (int)run_summarize(work->run).verdict;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    prepare_process();
    /* The end of the process frees a large run quicker than we could. With exit(), LeakSanitizer still sees it here. */
    Work work = {0};
    exit(run_program(&work, argv + 1));
}
