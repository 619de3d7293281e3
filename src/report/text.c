/* Sorts findings into the entries of the text report: one for each cause, and one for all that say the same. */
#include "report/text.h"

#include "report/text_crossings.h"
#include "report/text_entry.h"
#include "report/text_summary.h"

struct TextReport {
    ReportStyle style;
    GHashTable *entries;  /* the keys of the entries that were written */
    GHashTable *findings; /* the identities of the findings that those stood for */
};

TextReport *text_report_new(ReportStyle style)
{
    TextReport *report = g_new(TextReport, 1);
    *report = (TextReport){style, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    return report;
}

void text_report_free(TextReport *report)
{
    g_hash_table_unref(report->entries);
    g_hash_table_unref(report->findings);
    g_free(report);
}

/* Two files may show one difference on different sides, and so in different words. */
static const char *identity_of(const Finding *finding)
{
    return intern_format("%d %p %u %p %p %s", finding->rule, (const void *)finding->location.file,
                         finding->location.line, (const void *)finding->name, (const void *)finding->member,
                         finding->digest ? finding->digest : finding->message);
}

static const char *entry_key(const Finding *finding)
{
    if (finding->cause)
        return finding->cause->key;
    if (finding->rule <= RULE_ALIGNMENT)
        return intern_format("type %s", finding->name);
    return intern_format("rule %d %s", finding->rule, finding->topic ? finding->topic : finding->message);
}

/* Notes ask for nothing to be done, so they are gathered more widely: by their kind, whatever their causes. */
static const char *note_key(const Finding *finding)
{
    if (finding->rule <= RULE_ALIGNMENT)
        return intern("layout");
    return intern_format("rule %d %s", finding->rule, finding->topic ? finding->topic : "");
}

/* A list of lists, the gravest first, and otherwise in the order of the findings. */
static GPtrArray *group_by(const GPtrArray *findings, const char *(*key_of)(const Finding *))
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (Severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTE; severity++) {
        FOR_EACH (Finding, finding, findings) {
            if (finding->severity != severity)
                continue;
            const char *key = key_of(finding);
            GPtrArray *group = g_hash_table_lookup(known, key);
            if (!group) {
                group = g_ptr_array_new();
                g_ptr_array_add(groups, group);
                g_hash_table_insert(known, (void *)key, group);
            }
            g_ptr_array_add(group, finding);
        }
    }
    return groups;
}

static GPtrArray *group_unshown(const TextReport *report, const GPtrArray *findings)
{
    g_autoptr(GPtrArray) unshown = g_ptr_array_new();
    FOR_EACH (Finding, finding, findings)
        if (!g_hash_table_contains(report->findings, identity_of(finding)))
            g_ptr_array_add(unshown, finding);
    g_ptr_array_sort(unshown, finding_order);
    return group_by(unshown, entry_key);
}

void text_report_add(TextReport *report, GString *out, const GPtrArray *findings)
{
    Writer writer = {out, report->style.color};
    g_autoptr(GPtrArray) groups = group_unshown(report, findings);
    FOR_EACH (const GPtrArray, group, groups) {
        const Finding *lead = group_lead(group);
        if (!finding_is_mismatch(lead) || !g_hash_table_add(report->entries, (void *)entry_key(lead)))
            continue;
        write_entry(&writer, group, report->style.show);
        FOR_EACH (const Finding, finding, group)
            g_hash_table_add(report->findings, (void *)identity_of(finding));
    }
}

static unsigned count_causes(const Run *run)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Finding, finding, run->findings)
        if (finding_is_mismatch(finding))
            g_hash_table_add(keys, (void *)entry_key(finding));
    return g_hash_table_size(keys);
}

/* Every header has types that only the host needs, such as its exceptions, and the summary counts them. They are worth
 * a line only where they may be why nothing was compared. */
static bool is_worth_a_line(const Finding *note)
{
    if (note->rule != RULE_ONE_SIDED)
        return true;
    FOR_EACH (const Subject, subject, note->file->subjects)
        if (subject_is_listed(subject) && subject->status != STATUS_ONE_SIDED)
            return false;
    return true;
}

static void write_notes(Writer *writer, const GPtrArray *notes, bool all)
{
    g_autoptr(GPtrArray) gathered = g_ptr_array_new();
    FOR_EACH (Finding, note, notes) {
        if (all)
            write_headline(writer, note->location, "note", note->message, rules[note->rule].name);
        else if (is_worth_a_line(note))
            g_ptr_array_add(gathered, note);
    }
    g_autoptr(GPtrArray) groups = group_by(gathered, note_key);
    FOR_EACH (const GPtrArray, group, groups)
        write_note(writer, group);
}

void text_report_finish(TextReport *report, GString *out, const Run *run)
{
    Writer writer = {out, report->style.color};
    bool all = report->style.show;
    if (all) {
        write_layouts(&writer, run);
        write_crossings(&writer, run);
    }
    g_autoptr(GPtrArray) groups = group_unshown(report, run->findings);
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    FOR_EACH (GPtrArray, group, groups) {
        const Finding *lead = group_lead(group);
        if (lead->severity == SEVERITY_NOTE)
            g_ptr_array_extend(notes, group, NULL, NULL);
        else if (g_hash_table_contains(report->entries, entry_key(lead)))
            write_sequel(&writer, group, all);
        else
            write_entry(&writer, group, all);
    }
    write_notes(&writer, notes, all);
    write_side_notes(&writer, run, all);
    write_summary(&writer, run, count_causes(run));
}

void report_text(GString *out, const Run *run, ReportStyle style)
{
    g_autoptr(TextReport) report = text_report_new(style);
    text_report_finish(report, out, run);
}
