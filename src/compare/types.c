/* The findings of one type: at most one for each rule and pair of sides. */
#include "compare/comparison.h"

#include "base/path.h"

/* Sides that agree belong in the message too. Only a type's own members are looked up on them. */
static bool value_on(const Finding *finding, const Layout *layout, uint64_t *value)
{
    if (!layout->type)
        return false;
    if (finding->rule == RULE_SIZE) {
        *value = layout->type->size;
        return true;
    }
    if (finding->rule == RULE_ALIGNMENT) {
        *value = layout->align;
        return layout->align != 0;
    }
    Field field;
    if (!type_find_field(layout->type, finding->member, &field))
        return false;
    *value = (finding->rule == RULE_OFFSET ? field.bit_offset : field.bit_size) / (finding->in_bits ? 1 : 8);
    return true;
}

static void complete_values(Finding *finding)
{
    g_autoptr(GArray) compared = g_steal_pointer(&finding->values);
    finding->values = g_array_new(false, false, sizeof(SideValue));
    for (unsigned i = 0; i < finding->file->sides->len; i++) {
        const char *side = file_side(finding->file, i)->name;
        uint64_t value = 0;
        FOR_EACH_VALUE (const SideValue, known, compared)
            if (known->side == side)
                finding_add_value(finding, side, known->value);
        if (value_on(finding, &finding->subject->layouts[i], &value))
            finding_add_value(finding, side, value);
    }
}

static void describe(Finding *finding)
{
    complete_values(finding);
    const char *values = file_describe_values(finding->file, finding->values);
    const char *name = subject_path(finding->subject, finding->member);
    if (finding->rule == RULE_OFFSET)
        finding->message = intern_format("'%s' is at %s %s", name, finding->in_bits ? "bit" : "offset", values);
    else if (finding->rule == RULE_ALIGNMENT)
        finding->message = intern_format("'%s' is aligned to %s", name, values);
    else
        finding->message = intern_format("'%s' has %s %s", name, finding->in_bits ? "width" : "size", values);
}

/* OpenCL allocates each buffer and places each argument itself, so a host's alignment shows only in what holds the
 * type, which has findings of its own. */
static bool is_harmless(const FileResult *file, SidePair pair, Rule rule)
{
    return rule == RULE_ALIGNMENT && path_has_extension(file_side(file, pair.device)->file, "cl");
}

static void report(Comparison *comparison, Subject *subject, SidePair pair, Rule rule, const Difference *difference,
                   uint64_t digest)
{
    bool made = false;
    Finding *finding = subject_finding(comparison, subject, rule, difference->path, pair, &made);
    if (made && difference->location.file && (!difference->location.system || subject->location.system))
        finding->location = locate_member(difference->location, difference->path);
    if (rule == RULE_ALIGNMENT)
        finding->symptom = SYMPTOM_ALIGNMENT;
    finding->in_bits |= difference->in_bits;
    finding_add_pair(finding, pair, difference->host, difference->device, digest);
    if (!is_harmless(comparison->file, pair, rule)) {
        finding->severity = SEVERITY_ERROR;
        subject->status = STATUS_MISMATCH;
    } else if (made) {
        finding->severity = SEVERITY_WARNING;
    }
}

void compare_type(Comparison *comparison, Subject *subject)
{
    FileResult *file = comparison->file;
    unsigned first = file->findings->len;
    FOR_EACH_VALUE (const SidePair, pair, file->pairs) {
        if (!pair_has(file, *pair, subject))
            continue;
        const Layout *host = &subject->layouts[pair->host], *device = &subject->layouts[pair->device];
        const Differences *differences = differ_compare(comparison->differ, host->type, device->type);
        for (Rule rule = RULE_OFFSET; rule <= RULE_SIZE; rule++)
            if (differences->first[rule].found)
                report(comparison, subject, *pair, rule, &differences->first[rule], differences->digest);
        if (host->align && device->align && host->align != device->align)
            report(comparison, subject, *pair, RULE_ALIGNMENT,
                   &(Difference){.host = host->align, .device = device->align}, 0);
        report_enumerator(comparison, subject, *pair, differences, NULL);
        if (differences->broken)
            subject->status = STATUS_MISMATCH;
        /* A scalar's name has no members whose meaning could be lost; those that use it speak for it. */
        if (!subject->minor || subject->carried)
            report_meanings(comparison, subject, *pair, differences, NULL, subject->location);
    }
    for (unsigned i = first; i < file->findings->len; i++)
        if (((Finding *)file->findings->pdata[i])->rule <= RULE_ALIGNMENT)
            describe(file->findings->pdata[i]);
}
