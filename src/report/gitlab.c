/* GitLab's Code Quality report. */
#include "report/annotations.h"
#include "report/report.h"

static json_t *issue_to_json(const Annotation *annotation)
{
    static const char *const severities[] = {"major", "minor", "info"};
    /* Every issue must have a place. */
    RepositoryPlace place = annotation->place.path ? annotation->place : (RepositoryPlace){".", 1, 1};
    return json_pack("{ss ss so ss ss s{so s{si}}}", "type", "issue", "check_name", annotation->rule, "description",
                     json_text(annotation->details), "fingerprint", annotation->fingerprint, "severity",
                     annotation->finding ? severities[annotation->severity] : "blocker", "location", "path",
                     json_text(place.path), "lines", "begin", place.line);
}

void report_gitlab(GString *out, const Run *run, G_GNUC_UNUSED ReportStyle style)
{
    g_autoptr(GArray) annotations = run_annotations(run);
    json_t *issues = json_array();
    FOR_EACH_VALUE (const Annotation, annotation, annotations)
        json_array_append_new(issues, issue_to_json(annotation));
    append_document(out, issues);
}
