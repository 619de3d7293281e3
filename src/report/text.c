/* The report for people: one entry for each cause. */
#include "report/text_summary.h"

enum { MOST_NOTES = 5, MOST_NAMES = 3, MOST_LISTED = 60 };

static const char *some_names(const GPtrArray *names)
{
    g_autoptr(GPtrArray) first = g_ptr_array_copy((GPtrArray *)names, NULL, NULL);
    g_ptr_array_set_size(first, (int)MIN(names->len, MOST_NAMES));
    const char *list = intern_format("'%s'", strings_join(first, "', '"));
    return names->len > first->len ? intern_format("%s and %u more", list, names->len - first->len) : list;
}

static void write_tables(Writer *writer, const Finding *finding)
{
    const Subject *subject = finding->subject;
    if (subject && subject->kind == SUBJECT_TYPE && finding->rule != RULE_ONE_SIDED &&
        finding->rule != RULE_PARTLY_CHECKED && finding->rule != RULE_UNCHECKED) {
        write_subject_table(writer, finding->file, subject, NULL);
        const char *holder = text_capture(finding->member, "^(.+)\\.");
        if (holder && finding->severity == SEVERITY_ERROR)
            write_subject_table(writer, finding->file, subject, holder);
    } else if (subject && finding->severity == SEVERITY_ERROR && finding->host_type && finding->device_type &&
               finding->member && type_is_record(type_element(finding->host_type)) &&
               type_is_record(type_element(finding->device_type))) {
        write_pair_table(writer, finding);
    } else if (subject && (finding->rule == RULE_KERNEL_PARAMETER || finding->rule == RULE_LAUNCH_ARGUMENT)) {
        write_subject_table(writer, finding->file, subject, NULL);
    }
}

/* The others are listed briefly: the first of each type. */
static void write_followers(Writer *writer, const GPtrArray *group, const Finding *lead)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    unsigned members = 0;
    g_hash_table_add(listed, (void *)lead->name);
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        FOR_EACH (const Finding, finding, group) {
            if (finding->rule != rule)
                continue;
            FOR_EACH (const char, holder, finding->holders)
                strings_add_once(holders, holder);
            bool own_entry = finding != lead && finding->name == lead->name &&
                             (finding->rule == RULE_LAUNCH_ARGUMENT || finding->rule == RULE_PROBE) &&
                             members++ < MOST_NOTES;
            if ((!g_hash_table_add(listed, (void *)finding->name) && !own_entry) ||
                g_hash_table_size(listed) > MOST_LISTED)
                continue;
            write_text(writer, PAINT_NONE, "    also %s:%u: %s [%s]\n",
                       finding->location.file ? location_path(finding->location) : "?", finding->location.line,
                       finding->message, rules[finding->rule].name);
        }
    }
    if (g_hash_table_size(listed) > MOST_LISTED)
        write_text(writer, PAINT_NONE, "    also %u more, which --json lists\n",
                   g_hash_table_size(listed) - MOST_LISTED);
    if (holders->len)
        write_text(writer, PAINT_NONE, "    also in %s, which hold%s it\n", some_names(holders),
                   holders->len == 1 ? "s" : "");
    if (lead->subject && lead->subject->kernels->len)
        write_text(writer, PAINT_NONE, "    '%s' reaches the device through %s\n", lead->name,
                   some_names(lead->subject->kernels));
}

static void write_cause(Writer *writer, const Cause *cause, Location lead)
{
    write_headline(writer, cause->location.file ? cause->location : lead, "note", cause->message, NULL);
    if (!location_same_line(cause->location, lead))
        write_source(writer, cause->location, false);
    if (cause->help)
        write_headline(
            writer, cause->help_location.file ? cause->help_location : lead, "help",
            intern_format("%s%s", cause->help,
                          cause->edits && !cause->checked ? "; --diff checks this and prints the patch" : ""),
            NULL);
}

/* The first member that moves is the error; failing that, the first finding of the gravest kind. */
static void write_group(Writer *writer, const GPtrArray *group)
{
    const Finding *lead = group->pdata[0];
    FOR_EACH (const Finding, finding, group) {
        int order = (int)finding->severity - (int)lead->severity;
        if (!order)
            order = (int)finding->location.system - (int)lead->location.system;
        if (order < 0 || (!order && finding->rule < lead->rule))
            lead = finding;
    }
    write_headline(writer, lead->location, severity_names[lead->severity], lead->message, rules[lead->rule].name);
    if (lead->severity == SEVERITY_NOTE)
        return;
    if (lead->name)
        write_source(writer, lead->location, true);
    write_tables(writer, lead);
    write_followers(writer, group, lead);
    if (lead->cause)
        write_cause(writer, lead->cause, lead->location);
    write_text(writer, PAINT_NONE, "\n");
}

static const char *group_key(const Finding *finding)
{
    if (finding->cause)
        return finding->cause->key;
    if (finding->rule <= RULE_ALIGNMENT)
        return intern_format("type %s %p", finding->name, (const void *)finding->subject);
    return intern_format("finding %p", (const void *)finding);
}

static GPtrArray *group_findings(const Run *run)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (Severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTE; severity++) {
        FOR_EACH (Finding, finding, run->findings) {
            if (finding->severity != severity)
                continue;
            GPtrArray *group = g_hash_table_lookup(known, group_key(finding));
            if (!group) {
                group = g_ptr_array_new();
                g_ptr_array_add(groups, group);
                g_hash_table_insert(known, (void *)group_key(finding), group);
            }
            g_ptr_array_add(group, finding);
        }
    }
    return groups;
}

static void write_layouts(Writer *writer, const Run *run)
{
    static const char *const kinds[] = {"type", "kernel", "device variable"};
    static const char *const statuses[] = {"matches", "differs", "exists on one side only", "was not checked"};
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    FOR_EACH (const FileResult, file, run->files) {
        FOR_EACH (const Subject, subject, file->subjects) {
            const char *aliases =
                subject->aliases->len ? intern_format(" (also %s)", some_names(subject->aliases)) : "";
            const char *message =
                intern_format("%s '%s'%s %s", kinds[subject->kind], subject->name, aliases, statuses[subject->status]);
            if (!subject_is_listed(subject) ||
                !g_hash_table_add(shown,
                                  (void *)intern_format("%s %p %p %u", message, (const void *)subject->symbol,
                                                        (const void *)subject->location.file, subject->location.line)))
                continue;
            write_headline(writer, subject->location, "note", message, NULL);
            write_subject_table(writer, file, subject, NULL);
            write_text(writer, PAINT_NONE, "\n");
        }
    }
}

void report_text(GString *out, const Run *run, ReportStyle style)
{
    Writer writer = {out, style.color};
    if (style.show)
        write_layouts(&writer, run);
    g_autoptr(GPtrArray) groups = group_findings(run);
    unsigned causes = 0, notes = 0;
    FOR_EACH (const GPtrArray, group, groups) {
        const Finding *first = group->pdata[0];
        causes += first->severity == SEVERITY_ERROR && first->rule != RULE_UNCHECKED;
        notes += first->severity == SEVERITY_NOTE;
        if (notes <= MOST_NOTES || style.show)
            write_group(&writer, group);
    }
    if (notes > MOST_NOTES && !style.show)
        write_headline(
            &writer, (Location){0}, "note",
            intern_format("%u more note%s, which --show lists", notes - MOST_NOTES, plural(notes - MOST_NOTES)), NULL);
    write_side_notes(&writer, run);
    write_summary(&writer, run, causes);
}
