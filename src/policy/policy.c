#include "policy/policy.h"

#include "policy/baseline.h"
#include "policy/ignore.h"
#include "policy/ownership.h"

static void set_severity(const Config *config, const Unit *unit, Finding *finding)
{
    g_autoptr(GPtrArray) all = config_settings_for(config, unit->file, finding->location.file);
    int severity = SEVERITY_UNSET;
    FOR_EACH (const PathSettings, settings, all)
        if (settings->severities[finding->rule] != SEVERITY_UNSET)
            severity = settings->severities[finding->rule];
    if (severity == SEVERITY_OFF) {
        finding->turned_off = true;
        finding->severity = SEVERITY_NOTE;
    } else if (severity != SEVERITY_UNSET) {
        finding->severity = (Severity)severity;
    }
}

void policy_weigh(const Settings *settings, const Plan *plan, const Unit *unit, FileResult *file)
{
    if (unit->in_project)
        ownership_weigh(file, plan->borrowed, unit->paired);
    FOR_EACH_VALUE (const Warning, warning, unit->warnings) {
        Finding *finding = file_add_finding(file, RULE_PARTLY_CHECKED, NULL, warning->message);
        finding->location = (Location){.file = warning->file, .line = warning->line, .column = 1};
    }
    FOR_EACH (Finding, finding, file->findings)
        set_severity(settings->config, unit, finding);
}

static void remove_turned_off(Run *run)
{
    for (unsigned i = run->findings->len; i-- > 0;) {
        const Finding *finding = run->findings->pdata[i];
        /* A finding that another file still reports has kept the graver severity. */
        if (finding->turned_off && finding->severity == SEVERITY_NOTE) {
            g_ptr_array_remove_index(run->findings, i);
            run->suppressed++;
        }
    }
}

void policy_finish(const Settings *settings, Run *run)
{
    remove_turned_off(run);
    ignore_comments_apply(run);
    bool binaries = settings->against->len > 0;
    g_autoptr(GError) error = NULL;
    if (settings->write_baseline)
        baseline_record(run, settings->write_baseline, binaries, &error);
    else if (settings->baseline)
        baseline_apply(run, settings->baseline, binaries, &error);
    if (error)
        strings_add(run->errors, error->message, NULL);
}
