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

/* NULL if none applies. One that cannot be read accepts nothing, and policy_finish() reports it. */
static const Baseline *baseline_in_force(const Settings *settings)
{
    if (!settings->baseline || settings->write_baseline)
        return NULL;
    return baseline_get(settings->baseline, NULL);
}

static void suppress_if_accepted(const Baseline *baseline, Finding *finding)
{
    if (!finding_can_be_suppressed(finding))
        return;
    if (ignore_comment_accepts(finding) || (baseline && baseline_accepts(baseline, finding)))
        finding_suppress(finding);
}

void policy_weigh(const Settings *settings, const Plan *plan, const Unit *unit, FileResult *file)
{
    if (unit->in_project)
        ownership_weigh(file, plan->borrowed, unit->paired);
    if (!unit->selection.types->len)
        ownership_note_device_types(file, unit->file, unit->in_project);
    FOR_EACH_VALUE (const Warning, warning, unit->warnings) {
        Finding *finding = file_add_finding(file, RULE_PARTLY_CHECKED, NULL, warning->message);
        finding->location = (Location){.file = warning->file, .line = warning->line, .column = 1};
    }
    account_report_gaps(file);
    const Baseline *baseline = baseline_in_force(settings);
    FOR_EACH (Finding, finding, file->findings) {
        set_severity(settings->config, unit->file, finding);
        suppress_if_accepted(baseline, finding);
    }
}

/* Binaries and saved reports are compared with all files at once, after each was weighed. */
static void weigh_late_findings(const Settings *settings, Run *run)
{
    const Baseline *baseline = baseline_in_force(settings);
    FOR_EACH (Finding, finding, run->findings) {
        if (finding->rule == RULE_STALE_BINARY)
            set_severity(settings->config, path_real(finding->file->path), finding);
        suppress_if_accepted(baseline, finding);
    }
}

static void finish_baseline(const Settings *settings, Run *run)
{
    bool binaries = settings->against->len > 0;
    g_autoptr(GError) error = NULL;
    if (settings->write_baseline) {
        baseline_record(run, settings->write_baseline, binaries, &error);
    } else if (settings->baseline) {
        const Baseline *baseline = baseline_get(settings->baseline, &error);
        if (baseline)
            baseline_add_notes(baseline, run, binaries);
    }
    if (error)
        strings_add(run->errors, error->message, NULL);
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

void policy_finish(const Settings *settings, Run *run)
{
    weigh_late_findings(settings, run);
    ignore_comments_add_notes(run);
    finish_baseline(settings, run);
    account_close(run);
    remove_suppressed(run);
}
