/* SARIF 2.1.0, for code scanning. */
#include "report/annotations.h"
#include "report/report.h"
#include "report/rules_manual.h"

#define SCHEMA "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/* GitHub refuses a file with more. */
enum { MOST_RESULTS = 25000 };

/* Even in plain text, {0} is a placeholder and [a](b) a link. */
static const char *escaped(const char *text)
{
    g_autofree char *doubled = g_regex_replace(pattern("[{}]"), text, -1, 0, "\\0\\0", 0, NULL);
    if (!strstr(doubled, "]("))
        return intern(doubled);
    g_autofree char *plain = g_regex_replace(pattern("[][\\\\]"), doubled, -1, 0, "\\\\\\0", 0, NULL);
    return intern(plain);
}

static json_t *text_to_json(const char *text)
{
    return json_pack("{so}", "text", json_text(text));
}

static json_t *location_to_json(RepositoryPlace place)
{
    g_autofree char *uri = g_uri_escape_string(place.path, "/", false);
    json_t *artifact = g_path_is_absolute(place.path) ? json_pack("{ss+}", "uri", "file://", uri)
                                                      : json_pack("{ss ss}", "uri", uri, "uriBaseId", "%SRCROOT%");
    return json_pack("{s{so s{si si}}}", "physicalLocation", "artifactLocation", artifact, "region", "startLine",
                     place.line, "startColumn", place.column);
}

/* The text is escaped already. */
static json_t *remark_to_json(Severity severity, const char *text, RepositoryPlace place)
{
    json_t *object = json_pack("{ss so}", "level", severity_names[severity], "message", text_to_json(text));
    if (place.path)
        json_object_set_new(object, "locations", json_pack("[o]", location_to_json(place)));
    return object;
}

/* GitHub shows no more than the result's message, and a related location only where that links it. So each adds a line
 * such as "[Cause](1): ...". */
static void add_related(GString *message, json_t *list, const char *label, RepositoryPlace place, const char *text)
{
    if (!text)
        return;
    if (!place.path) {
        g_string_append_printf(message, "\n%s: %s", label, escaped(text));
        return;
    }
    size_t id = json_array_size(list) + 1;
    g_string_append_printf(message, "\n[%s](%zu): %s", label, id, escaped(text));
    json_t *related = location_to_json(place);
    json_object_set_new(related, "id", json_number(id));
    json_object_set_new(related, "message", text_to_json(escaped(text)));
    json_array_append_new(list, related);
}

static RepositoryPlace place_or(Location location, RepositoryPlace fallback)
{
    return location.file ? place_of(location) : fallback;
}

static json_t *result_to_json(const Annotation *annotation)
{
    const Finding *finding = annotation->finding;
    const Cause *cause = finding->cause;
    g_autoptr(GString) message = g_string_new(escaped(annotation->message));
    g_autoptr(json_t) related = json_array();
    /* Where space is short, only the first sentence is shown. */
    g_string_append_c(message, '.');
    if (cause) {
        add_related(message, related, "Cause", place_or(cause->location, annotation->place), cause->message);
        add_related(message, related, "Fix", place_or(cause->help_location, annotation->place), cause->help);
    }
    add_related(message, related, "Help", (RepositoryPlace){0}, finding->help);
    if (finding->location.system && finding->location.file)
        add_related(message, related, "Declaration", place_of(finding->location), "it is in a system header");

    json_t *result = json_pack("{ss si}", "ruleId", annotation->rule, "ruleIndex", (int)finding->rule);
    json_object_update_new(result, remark_to_json(annotation->severity, message->str, annotation->place));
    /* GitHub follows an alert from one commit to the next by the second key alone. */
    json_object_set_new(result, "partialFingerprints",
                        json_pack("{ss ss}", "kabicheck/v1", annotation->fingerprint, "primaryLocationLineHash",
                                  annotation->fingerprint));
    if (json_array_size(related))
        json_object_set(result, "relatedLocations", related);
    return result;
}

static json_t *rule_to_json(Rule rule)
{
    return json_pack("{ss so so s{ss ss} s{ss}}", "id", rules[rule].name, "shortDescription",
                     text_to_json(rule_summary(rule)), "fullDescription", text_to_json(rule_description(rule)), "help",
                     "text", escaped(rule_manual(rule)), "markdown", rule_manual(rule), "defaultConfiguration", "level",
                     severity_names[rules[rule].severity]);
}

static json_t *tool_to_json(void)
{
    json_t *list = json_array();
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        json_array_append_new(list, rule_to_json(rule));
    return json_pack("{s{ss ss so}}", "driver", "name", "kabicheck", "version", KABICHECK_VERSION, "rules", list);
}

void report_sarif(GString *out, const Run *run, G_GNUC_UNUSED ReportStyle style)
{
    g_autoptr(GArray) annotations = run_annotations(run);
    g_autoptr(GPtrArray) remarks = run_remarks(run);
    json_t *results = json_array(), *notifications = json_array();
    unsigned left_out = 0;
    FOR_EACH_VALUE (const Annotation, annotation, annotations) {
        if (!annotation->finding)
            json_array_append_new(notifications,
                                  remark_to_json(SEVERITY_ERROR, escaped(annotation->details), annotation->place));
        else if (json_array_size(results) < MOST_RESULTS)
            json_array_append_new(results, result_to_json(annotation));
        else
            left_out++;
    }
    if (left_out)
        strings_add(remarks, intern_format("the %u least grave findings are left out; --json lists all", left_out),
                    NULL);
    FOR_EACH (const char, remark, remarks)
        json_array_append_new(notifications, remark_to_json(SEVERITY_NOTE, escaped(remark), (RepositoryPlace){0}));
    json_t *invocation = json_pack("{sb so}", "executionSuccessful", !run_summarize(run).has_failure,
                                   "toolExecutionNotifications", notifications);
    append_document(out, json_pack("{ss ss s[{so s[o] ss so}]}", "$schema", SCHEMA, "version", "2.1.0", "runs", "tool",
                                   tool_to_json(), "invocations", invocation, "columnKind", "unicodeCodePoints",
                                   "results", results));
}
