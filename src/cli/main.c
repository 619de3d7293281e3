/* kabicheck: settings -> project -> plan -> check -> report. */
#include "base/path.h"
#include "base/scratch.h"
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

/* They live until the program ends, which frees a large run quicker than we could. */
static Project *project;
static Plan whole_plan;
static Run *run;

static void prepare_process(void)
{
    /* Past `ulimit -f`, a write then fails with a message, and what was begun is removed. */
    (void)signal(SIGXFSZ, SIG_IGN);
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

static bool check(const Settings *settings, const Plan *plan, GError **error)
{
    FileListener listener = output_takes_findings_early(settings) ? output_findings : NULL;
    run = check_plan(settings, plan, listener);
    g_autoptr(GString) product = g_string_new("");
    if (settings->task == TASK_DIFF || settings->task == TASK_FIX)
        mend(product, settings, project, plan, run);
    if (settings->task == TASK_ASSERTS && run_summarize(run).verdict != VERDICT_ERROR)
        report_asserts(product, run);
    progress_stop();
    bool has_product = settings->task == TASK_DIFF || settings->task == TASK_ASSERTS;
    return output_write(settings, run, has_product ? product : NULL, error);
}

/* `answer` gets the output of a task that makes no report. */
static bool carry_out(const Settings *settings, GString *answer, GError **error)
{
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
        project = project_open(settings, error);
        if (!project)
            return false;
    }
    if (settings->task == TASK_INIT)
        return init_write(answer, settings, project, error);
    const Plan *plan = &whole_plan;
    if (!plan_make(&whole_plan, settings, project, error))
        return false;
    if (settings->only_if_reached && !plan->units->len && !plan->errors->len && !(plan->census && plan->census->len))
        return true;
    if (settings->task != TASK_PLAN)
        return guard_outputs(settings, project, plan, error) && check(settings, plan, error);
    report_plan(answer, plan, settings->jobs);
    return true;
}

/* A CI job uploads the report whatever the status, so a check that ends before it has one still writes one. */
static int fail(const Settings *settings, const char *message)
{
    output_error(message);
    if (!run && settings->task == TASK_CHECK && settings->format != FORMAT_TEXT &&
        guard_allows_early_report(settings, project))
        output_write_failure(settings, message);
    return VERDICT_ERROR;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) answer = g_string_new("");
    int64_t started = g_get_real_time();
    prepare_process();
    Settings read;
    const Settings *settings = &read;
    if (!settings_read(&read, argv + 1, &error))
        return fail(settings, error->message);
    start_jobs(settings);
    Replay replay = replay_begin(settings, argv + 1, started);
    Verdict verdict = VERDICT_MATCH;
    if (hook_run(settings, argv + 1, &verdict) || replay_earlier(&replay, &verdict)) {
        scratch_remove();
        return (int)verdict;
    }
    if (!settings->verbose)
        progress_start(output_progress());
    bool done = carry_out(settings, answer, &error);
    progress_stop();
    done = done && output_print(answer, &error);
    scratch_remove();
    store_trim();
    if (!done)
        return fail(settings, error->message);
    if (!run)
        return settings->only_if_reached && !answer->len ? STATUS_NOT_REACHED : VERDICT_MATCH;
    /* A compile database may lead to another root, whose files the replay has not listed. */
    if (project && project->tree->root == settings->config->root)
        replay_keep(&replay, run);
    return (int)run_summarize(run).verdict;
}
