#include "policy/policy.h"

#include "base/path.h"
#include "link/account.h"
#include "policy/baseline.h"
#include "policy/ignore.h"
#include "policy/ownership.h"

static void set_severity(const Config *config, const char *checked_file, Finding *finding)
{
    g_autoptr(GPtrArray) all = config_settings_for(config, checked_file, finding->location.file);
    int severity = SEVERITY_UNSET;
    FOR_EACH (const PathSettings, settings, all)
        if (settings->severities[finding->rule] != SEVERITY_UNSET)
            severity = settings->severities[finding->rule];
    if (severity == SEVERITY_OFF) {
        finding_suppress(finding);
    } else if (severity != SEVERITY_UNSET) {
        finding->was_error |= finding->severity == SEVERITY_ERROR;
        finding->severity = (Severity)severity;
    }
}

struct Policy {
    const Settings *settings;
    Baseline *baseline;         /* NULL if none applies */
    const char *baseline_fault; /* one that cannot be read accepts nothing, and policy_finish() reports it */
};

Policy *policy_new(const Settings *settings)
{
    Policy *policy = g_new0(Policy, 1);
    g_autoptr(GError) error = NULL;
    policy->settings = settings;
    if (settings->baseline && !settings->write_baseline)
        policy->baseline = baseline_read(settings->baseline, &error);
    if (error)
        policy->baseline_fault = intern(error->message);
    return policy;
}

void policy_free(Policy *policy)
{
    g_clear_pointer(&policy->baseline, baseline_free);
    g_free(policy);
}

static void suppress_if_accepted(Baseline *baseline, Finding *finding)
{
    if (!finding_can_be_suppressed(finding))
        return;
    if (ignore_comment_accepts(finding) || (baseline && baseline_accepts(baseline, finding)))
        finding_suppress(finding);
}

void policy_accept(Policy *policy, const char *checked_file, FileResult *file)
{
    account_report_gaps(file);
    FOR_EACH (Finding, finding, file->findings) {
        set_severity(policy->settings->config, checked_file, finding);
        suppress_if_accepted(policy->baseline, finding);
    }
}

void policy_weigh(Policy *policy, const Plan *plan, const Unit *unit, FileResult *file)
{
    if (unit->in_project)
        ownership_weigh(file, plan->borrowed, unit->paired);
    if (!unit->selection.types->len)
        ownership_note_device_types(file, unit);
    FOR_EACH_VALUE (const Warning, warning, unit->warnings) {
        Finding *finding = file_add_finding(file, RULE_PARTLY_CHECKED, NULL, warning->message);
        finding->location = (Location){.file = warning->file, .line = warning->line, .column = 1};
        if (warning->is_advice)
            finding->severity = SEVERITY_WARNING;
    }
    policy_accept(policy, unit->file, file);
}

/* Binaries and saved reports are compared with all files at once, after each was weighed. */
static void weigh_late_findings(Policy *policy, Run *run)
{
    FOR_EACH (Finding, finding, run->findings) {
        if (finding->rule == RULE_STALE_BINARY)
            set_severity(policy->settings->config, path_real(finding->file->path), finding);
        suppress_if_accepted(policy->baseline, finding);
    }
}

static void finish_baseline(Policy *policy, Run *run)
{
    bool binaries = policy->settings->against->len > 0;
    g_autoptr(GError) error = NULL;
    if (policy->settings->write_baseline && !baseline_record(run, policy->settings->write_baseline, binaries, &error))
        strings_add(run->errors, error->message, NULL);
    if (policy->baseline)
        baseline_add_notes(policy->baseline, run, binaries);
    strings_add(run->errors, policy->baseline_fault, NULL);
}

static void remove_suppressed(Run *run)
{
    for (unsigned i = run->findings->len; i-- > 0;) {
        if (finding_is_suppressed(run->findings->pdata[i])) {
            g_ptr_array_remove_index(run->findings, i);
            run->suppressed++;
        }
    }
}

void policy_finish(Policy *policy, Run *run)
{
    weigh_late_findings(policy, run);
    ignore_comments_add_notes(run);
    finish_baseline(policy, run);
    account_close(run);
    remove_suppressed(run);
}
