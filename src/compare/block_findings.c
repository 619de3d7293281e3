#include "compare/block_check.h"

#include "base/path.h"

#include <inttypes.h>

static void select_subject(Subject *subject, const Selection *selection)
{
    subject->excluded = subject_matches_any(subject, selection->ignored_types) ||
                        (selection->types->len && !subject_matches_any(subject, selection->types));
}

Subject *block_add_subject(BlockCheck *check, const Type *shader)
{
    const Block *block = check->block;
    const char *name = shader == block->type ? block->name : shader->name;
    Subject *subject = file_add_subject(check->file, SUBJECT_TYPE, name ? name : intern_format("%s[]", block->name));
    subject->block = block;
    subject->symbol = intern_format("%s %s", block->shader, block->name);
    subject->location = shader ? shader->location : block_location(block);
    subject->layouts[check->side].type = shader;
    subject->status = STATUS_ONE_SIDED;
    g_hash_table_add(check->listed, (void *)shader);
    select_subject(subject, check->selection);
    return subject;
}

void block_add_host(const BlockCheck *check, Subject *subject, unsigned side, const Type *host, const char *name)
{
    subject->layouts[side].type = host;
    if (name && name != subject->name)
        strings_add_once(subject->aliases, name);
    select_subject(subject, check->selection);
}

void block_note_gap(BlockCheck *check, Rule rule, const char *reason, const char *help)
{
    if (check->gap.reason)
        return;
    check->gap.rule = rule;
    check->gap.reason = reason;
    check->gap.help = help;
}

void block_note_verdict(BlockCheck *check, CrossingStatus status, Location host)
{
    if (status <= check->crossing.status)
        return;
    check->crossing.status = status;
    if (host.file)
        check->crossing.location = host;
}

Finding *block_new_finding(const BlockCheck *check, Rule rule, const Subject *subject, const char *message)
{
    Finding *finding = file_add_finding(check->file, rule, subject, message);
    finding->severity = SEVERITY_ERROR;
    finding->name = subject ? subject->name : check->block->name;
    finding->device = check->side;
    strings_add_once(finding->files, path_relative(check->block->shader));
    return finding;
}

void block_report(BlockCheck *check, Finding *finding)
{
    GPtrArray *findings = check->file->findings;
    if (shader_view_plan(check->plan, check->side)->is_guess) {
        block_note_gap(check, RULE_NOT_PAIRED, "several shaders have the name, and the host may mean another",
                       "say which it means under 'shaders' in .kabicheck.yaml");
        g_ptr_array_remove_index(findings, findings->len - 1);
        return;
    }
    /* A shader's source and its binaries, or two stages, often show one fault. */
    const Location *at = &finding->location;
    const char *key =
        intern_format("%d %d %p %p %p:%u:%u", finding->rule, finding->severity, (const void *)finding->digest,
                      (const void *)finding->host_type, (const void *)at->file, at->line, at->column);
    Finding *earlier = g_hash_table_lookup(check->reported, key);
    if (earlier) {
        strings_add_once(earlier->files, path_relative(check->block->shader));
        g_ptr_array_remove_index(findings, findings->len - 1);
        finding = earlier;
    }
    g_hash_table_insert(check->reported, (void *)key, finding);
    g_ptr_array_add(finding->severity == SEVERITY_ERROR ? check->errors : check->warnings, finding);
}

/* By the host's own names, where it has them. */
static const char *describe(const BlockCheck *check, const Subject *subject, const BlockDifference *difference,
                            unsigned side)
{
    const char *shader = path_relative(check->block->shader), *host = file_side(check->file, side)->name;
    const char *record =
        subject->aliases->len ? name_last_word(subject->aliases->pdata[subject->aliases->len - 1]) : subject->name;
    const char *own = difference->path ? intern_format("%s::%s", subject->name, difference->path) : subject->name;
    const char *name = difference->host_path ? intern_format("%s::%s", record, difference->host_path) : record;
    if (difference->path && !difference->host_path)
        name = own;
    /* What is sent in pieces has no struct, only variables. */
    if (difference->host_path && !subject->layouts[side].type->name && !subject->aliases->len && name != own)
        name = difference->host_path;
    const char *there = name == own ? intern_format("in '%s'", shader) : intern_format("as '%s' in '%s'", own, shader);
    const char *values =
        intern_format("%" PRIu64 " on %s, %" PRIu64 " %s", difference->host, host, difference->shader, there);
    static const char *const kinds[] = {"an integer", "a float"};
    switch (difference->rule) {
    case RULE_OFFSET:
        return intern_format("'%s' is at offset %s", name, values);
    case RULE_MEMBER_SIZE:
        return intern_format("'%s' has size %s", name, values);
    case RULE_STRIDE:
        return intern_format("'%s' has stride %s", name, values);
    case RULE_REPRESENTATION:
        return intern_format("'%s' is %s on %s, %s %s", name, kinds[difference->host_is_float], host,
                             kinds[!difference->host_is_float], there);
    default:
        return intern_format("'%s' is in '%s', but %s has no data there", own, shader,
                             record == subject->name ? host : intern_format("'%s'", record));
    }
}

/* Of every number that differs, so that a baseline accepts no more than was seen. */
static const char *digest_of(const GArray *differences)
{
    g_autoptr(GString) text = g_string_new("");
    FOR_EACH_VALUE (const BlockDifference, difference, differences)
        g_string_append_printf(text, "%s %" PRIu64 " %" PRIu64 "\n", rules[difference->rule].name, difference->host,
                               difference->shader);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    return intern_span(sum, 8);
}

static void report_difference(BlockCheck *check, const Subject *subject, unsigned host,
                              const BlockDifference *difference, const char *digest)
{
    if (difference->rule == RULE_PARTLY_CHECKED) {
        block_note_gap(check, RULE_PARTLY_CHECKED, "it nests too deep to be compared byte by byte",
                       "give its members the same names on both sides");
        return;
    }
    const char *message = describe(check, subject, difference, host);
    if (subject->host_start && difference->rule == RULE_OFFSET)
        message = intern_format("%s, if the host pushes its struct at %" PRIu64, message, subject->host_start);
    if (!difference->used)
        message = intern_format("%s; the shader never reads it", message);
    Finding *finding = block_new_finding(check, difference->rule, subject, message);
    finding->severity = difference->used ? SEVERITY_ERROR : SEVERITY_WARNING;
    finding->member = difference->path;
    finding->location = difference->location;
    finding->digest = digest;
    finding->host = host;
    finding->host_type = difference->host_record;
    finding->device_type = difference->shader_record;
    if (difference->host != difference->shader) {
        finding_add_value(finding, file_side(check->file, host)->name, difference->host);
        finding_add_value(finding, file_side(check->file, check->side)->name, difference->shader);
    }
    block_report(check, finding);
}

/* For each rule, the first member that the shader uses, or else the first. */
void block_report_differences(BlockCheck *check, const Subject *subject, unsigned host, const GArray *differences)
{
    const BlockDifference *first[RULE_COUNT] = {0};
    FOR_EACH_VALUE (const BlockDifference, difference, differences)
        if (!first[difference->rule] || (difference->used && !first[difference->rule]->used))
            first[difference->rule] = difference;
    FOR_EACH_VALUE (const BlockDifference, difference, differences)
        if (first[difference->rule] == difference)
            report_difference(check, subject, host, difference, digest_of(differences));
}

void block_settle(BlockCheck *check)
{
    Crossing *crossing = &check->crossing;
    if (check->gap.reason && !check->errors->len) {
        crossing->status = check->gap.rule == RULE_NOT_PAIRED ? CROSSING_NOT_FOLLOWED : CROSSING_UNCHECKED;
        crossing->location = block_location(check->block);
        crossing->reason = check->gap.reason;
        const char *help = check->gap.help, *advice = file_side(check->file, 0)->advice;
        if (advice && check->gap.rule != RULE_PARTLY_CHECKED)
            help = help ? intern_format("%s; or else, %s", advice, help) : advice;
        Finding *gap = file_add_gap(check->file, *crossing, check->gap.rule, help);
        gap->name = check->block->name;
        gap->member = NULL;
        return;
    }
    if (check->errors->len)
        crossing->status = CROSSING_MISMATCH;
    if (crossing->status == CROSSING_NOT_FOLLOWED)
        return;
    g_ptr_array_extend(check->warnings, check->errors, NULL, NULL);
    FOR_EACH (Finding, finding, check->warnings)
        finding_concerns(finding, crossing);
    file_add_crossing(check->file, *crossing);
}
