#include "model/finding.h"

const RuleInfo rules[RULE_COUNT] = {
    [RULE_OFFSET] = {"offset", SEVERITY_ERROR},
    [RULE_MEMBER_SIZE] = {"member-size", SEVERITY_ERROR},
    [RULE_SIZE] = {"size", SEVERITY_ERROR},
    [RULE_ALIGNMENT] = {"alignment", SEVERITY_ERROR},
    [RULE_KERNEL_PARAMETER] = {"kernel-parameter", SEVERITY_ERROR},
    [RULE_KERNEL_NAME] = {"kernel-name", SEVERITY_ERROR},
    [RULE_GLOBAL] = {"global", SEVERITY_ERROR},
    [RULE_LAUNCH_ARGUMENT] = {"launch-argument", SEVERITY_ERROR},
    [RULE_COPY] = {"copy", SEVERITY_ERROR},
    [RULE_DECLARATION] = {"declaration", SEVERITY_ERROR},
    [RULE_ENUMERATOR] = {"enumerator", SEVERITY_ERROR},
    [RULE_STRIDE] = {"stride", SEVERITY_ERROR},
    [RULE_UPLOAD_SIZE] = {"upload-size", SEVERITY_ERROR},
    [RULE_VERTEX_INPUT] = {"vertex-input", SEVERITY_ERROR},
    [RULE_GENERATED_CODE] = {"generated-code", SEVERITY_ERROR},
    [RULE_PROBE] = {"probe", SEVERITY_ERROR},
    [RULE_STALE_BINARY] = {"stale-binary", SEVERITY_ERROR},
    [RULE_UNCHECKED] = {"unchecked", SEVERITY_ERROR, .is_gap = true},
    [RULE_MEMBER_MISSING] = {"member-missing", SEVERITY_ERROR},
    [RULE_REPRESENTATION] = {"representation", SEVERITY_ERROR},
    [RULE_PARAMETER_LIMIT] = {"parameter-limit", SEVERITY_WARNING},
    [RULE_NOT_COPYABLE] = {"not-copyable", SEVERITY_WARNING},
    [RULE_PARTLY_CHECKED] = {"partly-checked", SEVERITY_ERROR, .is_gap = true},
    [RULE_NOT_FOLLOWED] = {"not-followed", SEVERITY_ERROR, .is_gap = true},
    [RULE_NOT_PAIRED] = {"not-paired", SEVERITY_ERROR, .is_gap = true},
    [RULE_NOT_READ] = {"not-read", SEVERITY_ERROR, .is_gap = true},
    [RULE_NOTHING_CHECKED] = {"nothing-checked", SEVERITY_ERROR, .is_gap = true},
    [RULE_ONE_SIDED] = {"one-sided", SEVERITY_NOTE},
};

const char *const cause_kind_names[] = {
    [CAUSE_UNKNOWN] = "unknown",
    [CAUSE_BRANCH] = "branch",
    [CAUSE_MACRO] = "macro",
    [CAUSE_FLAG] = "flag",
    [CAUSE_CONSTANT] = "constant",
    [CAUSE_SCALAR] = "scalar",
    [CAUSE_PACKING] = "packing",
    [CAUSE_CLASS_RULE] = "class-rule",
    [CAUSE_LIBRARY] = "library",
    [CAUSE_DEFINITION] = "definition",
    [CAUSE_CAPTURES] = "captures",
    [CAUSE_LAUNCH] = "launch",
    [CAUSE_COPY] = "copy",
    [CAUSE_DECLARATION] = "declaration",
    [CAUSE_SHADER_LAYOUT] = "shader-layout",
    [CAUSE_STALE] = "stale",
    [CAUSE_COMPILER] = "compiler",
};

const char *const severity_names[3] = {"error", "warning", "note"};

Finding *finding_new(Rule rule, const char *message)
{
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){
        .rule = rule,
        .severity = rules[rule].severity,
        .message = intern(message),
        .values = g_array_new(false, false, sizeof(SideValue)),
        .files = g_ptr_array_new(),
        .holders = g_ptr_array_new(),
        .crossings = g_ptr_array_new(),
    };
    return finding;
}

void cause_free(Cause *cause)
{
    if (cause && cause->edits)
        g_array_unref(cause->edits);
    g_free(cause);
}

void finding_free(Finding *finding)
{
    cause_free(finding->cause);
    g_array_unref(finding->values);
    g_ptr_array_unref(finding->files);
    g_ptr_array_unref(finding->holders);
    g_ptr_array_unref(finding->crossings);
    g_free(finding);
}

void finding_add_value(Finding *finding, const char *side, uint64_t value)
{
    SideValue added = {intern(side), value};
    FOR_EACH_VALUE (const SideValue, known, finding->values)
        if (known->side == added.side)
            return;
    g_array_append_val(finding->values, added);
}

const char *finding_fingerprint(const Finding *finding)
{
    /* A closure's name holds its line. */
    g_autofree char *name =
        g_regex_replace_literal(pattern(":\\d+\\)"), finding->name ? finding->name : "", -1, 0, ")", 0, NULL);
    const char *path = location_path(finding->location);
    g_autofree char *identity = g_strjoin("\n", rules[finding->rule].name, name, finding->member ? finding->member : "",
                                          path && !finding->location.system ? path : "", NULL);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    return intern_span(sum, 32);
}

int finding_order(const void *a, const void *b)
{
    const Finding *first = *(const Finding *const *)a, *second = *(const Finding *const *)b;
    int order = location_order(first->location, second->location);
    if (!order)
        order = (int)first->rule - (int)second->rule;
    return order ? order : strcmp(first->message, second->message);
}
