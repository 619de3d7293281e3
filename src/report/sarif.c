/* SARIF 2.1.0, for code scanning. */
#include "report/annotations.h"
#include "report/report.h"

#define SCHEMA "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/* Even in plain text, {0} is a placeholder and [a](b) a link. */
static json_t *message_to_json(const char *text)
{
    g_autofree char *doubled = g_regex_replace(pattern("[{}]"), text, -1, 0, "\\0\\0", 0, NULL);
    g_autofree char *plain =
        strstr(doubled, "](") ? g_regex_replace(pattern("[][\\\\]"), doubled, -1, 0, "\\\\\\0", 0, NULL) : NULL;
    return json_pack("{so}", "text", json_text(plain ? plain : doubled));
}

static json_t *location_to_json(Place place)
{
    g_autofree char *uri = g_uri_escape_string(place.path, "/", false);
    json_t *artifact = g_path_is_absolute(place.path) ? json_pack("{ss+}", "uri", "file://", uri)
                                                      : json_pack("{ss ss}", "uri", uri, "uriBaseId", "%SRCROOT%");
    return json_pack("{s{so s{si si}}}", "physicalLocation", "artifactLocation", artifact, "region", "startLine",
                     place.line, "startColumn", place.column);
}

static json_t *remark_to_json(Severity severity, const char *text, Place place)
{
    json_t *object = json_pack("{ss so}", "level", severity_names[severity], "message", message_to_json(text));
    if (place.path)
        json_object_set_new(object, "locations", json_pack("[o]", location_to_json(place)));
    return object;
}

static void add_related(json_t *list, Location location, Place fallback, const char *message)
{
    Place place = location.file ? place_of(location) : fallback;
    if (!message || !place.path)
        return;
    json_t *related = location_to_json(place);
    json_object_set_new(related, "id", json_number(json_array_size(list) + 1));
    json_object_set_new(related, "message", message_to_json(message));
    json_array_append_new(list, related);
}

static json_t *result_to_json(const Annotation *annotation)
{
    const Finding *finding = annotation->finding;
    json_t *result = json_pack("{ss si}", "ruleId", annotation->rule, "ruleIndex", (int)finding->rule);
    json_object_update_new(result, remark_to_json(annotation->severity, annotation->message, annotation->place));
    json_object_set_new(result, "partialFingerprints", json_pack("{ss}", "kabicheck/v1", annotation->fingerprint));
    g_autoptr(json_t) related = json_array();
    if (finding->cause) {
        add_related(related, finding->cause->location, annotation->place, finding->cause->message);
        add_related(related, finding->cause->help_location, annotation->place, finding->cause->help);
    }
    if (finding->location.system && finding->location.file)
        add_related(related, finding->location, annotation->place, "declared here");
    if (json_array_size(related))
        json_object_set(result, "relatedLocations", related);
    return result;
}

static json_t *tool_to_json(void)
{
    json_t *list = json_array();
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        json_array_append_new(list, json_pack("{ss s{ss} s{ss}}", "id", rules[rule].name, "help", "text",
                                              intern_format("'kabicheck --explain %s' describes it.", rules[rule].name),
                                              "defaultConfiguration", "level", severity_names[rules[rule].severity]));
    return json_pack("{s{ss ss so}}", "driver", "name", "kabicheck", "version", KABICHECK_VERSION, "rules", list);
}

void report_sarif(GString *out, const Run *run, G_GNUC_UNUSED ReportStyle style)
{
    g_autoptr(GArray) annotations = run_annotations(run);
    g_autoptr(GPtrArray) remarks = run_remarks(run);
    json_t *results = json_array(), *notifications = json_array();
    FOR_EACH_VALUE (const Annotation, annotation, annotations) {
        if (annotation->finding)
            json_array_append_new(results, result_to_json(annotation));
        else
            json_array_append_new(notifications,
                                  remark_to_json(SEVERITY_ERROR, annotation->details, annotation->place));
    }
    FOR_EACH (const char, remark, remarks)
        json_array_append_new(notifications, remark_to_json(SEVERITY_NOTE, remark, (Place){0}));
    json_t *invocation = json_pack("{sb so}", "executionSuccessful", run_summarize(run).verdict != VERDICT_ERROR,
                                   "toolExecutionNotifications", notifications);
    append_document(out, json_pack("{ss ss s[{so s[o] ss so}]}", "$schema", SCHEMA, "version", "2.1.0", "runs", "tool",
                                   tool_to_json(), "invocations", invocation, "columnKind", "unicodeCodePoints",
                                   "results", results));
}
