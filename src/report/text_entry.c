#include "report/text_entry.h"

enum {
    MOST_NAMES = 3,   /* in one line */
    MOST_REPEATS = 3, /* lines under a warning */
    MOST_ERRORS = 20, /* lines under an error */
};

/* "a, b, c and 9 more" */
static const char *first_few(const GPtrArray *items)
{
    g_autoptr(GPtrArray) first = g_ptr_array_copy((GPtrArray *)items, NULL, NULL);
    g_ptr_array_set_size(first, (int)MIN(items->len, MOST_NAMES));
    if (first->len == items->len)
        return strings_join(first, ", ");
    return intern_format("%s and %u more", strings_join(first, ", "), items->len - first->len);
}

static const char *some_names(const GPtrArray *names)
{
    g_autoptr(GPtrArray) quoted = g_ptr_array_new();
    FOR_EACH (const char, name, names)
        strings_add(quoted, intern_format("'%s'", name), NULL);
    return first_few(quoted);
}

static const char *place_of(const Finding *finding)
{
    if (!finding->location.file)
        return intern("?");
    return intern_format("%s:%u", location_path(finding->location), finding->location.line);
}

static bool leads_better(const Finding *finding, const Finding *lead)
{
    if (finding->severity != lead->severity)
        return finding->severity < lead->severity;
    if (finding->location.system != lead->location.system)
        return lead->location.system;
    return finding->rule < lead->rule;
}

const Finding *group_lead(const GPtrArray *group)
{
    const Finding *lead = group->pdata[0];
    FOR_EACH (const Finding, finding, group)
        if (leads_better(finding, lead))
            lead = finding;
    return lead;
}

static bool compares_records(const Finding *finding)
{
    return finding->host_type && finding->device_type && type_is_record(type_element(finding->host_type)) &&
           type_is_record(type_element(finding->device_type));
}

static void write_tables(Writer *writer, const Finding *finding)
{
    const Subject *subject = finding->subject;
    Rule rule = finding->rule;
    bool is_error = finding->severity == SEVERITY_ERROR;
    if (rule == RULE_ONE_SIDED || rules[rule].is_gap || rule == RULE_ENUMERATOR)
        return;
    if (subject && subject->kind == SUBJECT_TYPE) {
        write_subject_table(writer, finding->file, subject, NULL);
        const char *holder = text_capture(finding->member, "^(.+)\\.");
        if (holder && subject->block)
            write_pair_table(writer, finding);
        else if (holder && is_error)
            write_subject_table(writer, finding->file, subject, holder);
    } else if (is_error && compares_records(finding) && (finding->member || !subject)) {
        write_pair_table(writer, finding);
    } else if (subject && (rule == RULE_KERNEL_PARAMETER || rule == RULE_LAUNCH_ARGUMENT)) {
        write_subject_table(writer, finding->file, subject, NULL);
    }
}

/* The table shows all that differs in a type, so one finding speaks for the type. A call has to be mended where it
 * stands, so each has its line. */
static const char *line_key(const Finding *finding)
{
    bool of_layout = finding->rule <= RULE_GLOBAL || finding->rule == RULE_GENERATED_CODE ||
                     finding->rule == RULE_MEMBER_MISSING || finding->rule == RULE_REPRESENTATION;
    if (of_layout && finding->name)
        return finding->name;
    return intern_format("%s %s", place_of(finding), finding->message);
}

static int by_rule(const void *a, const void *b)
{
    return (int)(*(const Finding *const *)a)->rule - (int)(*(const Finding *const *)b)->rule;
}

/* What repeats the lead word for word is a list of places. The others have a line each. */
static void write_others(Writer *writer, const GPtrArray *group, const Finding *lead, bool all)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)group, NULL, NULL);
    g_ptr_array_sort(sorted, by_rule);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_hash_table_add(listed, (void *)line_key(lead));
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    unsigned most = finding_is_mismatch(lead) ? MOST_ERRORS : MOST_REPEATS, written = 0, left_out = 0;
    FOR_EACH (const Finding, finding, sorted) {
        if (!g_hash_table_add(listed, (void *)line_key(finding)))
            continue;
        bool says_the_same =
            finding->message == lead->message || (finding_is_gap(lead) && lead->topic && finding->topic == lead->topic);
        if (says_the_same && !all) {
            strings_add(places, place_of(finding), NULL);
        } else if (written < most || all) {
            write_text(writer, PAINT_NONE, "    also %s: %s [%s]\n", place_of(finding), finding->message,
                       rules[finding->rule].name);
            written++;
        } else {
            left_out++;
        }
    }
    if (left_out)
        write_text(writer, PAINT_NONE, "    also %u more, which --show lists\n", left_out);
    if (places->len)
        write_text(writer, PAINT_NONE, "    the same at %s\n", first_few(places));
}

static void write_holders(Writer *writer, const GPtrArray *group)
{
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    FOR_EACH (const Finding, finding, group)
        FOR_EACH (const char, holder, finding->holders)
            strings_add_once(holders, holder);
    if (holders->len)
        write_text(writer, PAINT_NONE, "    also in %s, which %s it\n", some_names(holders),
                   holders->len == 1 ? "holds" : "hold");
}

static Location place_or(Location place, Location otherwise)
{
    return place.file ? place : otherwise;
}

static void write_cause(Writer *writer, const Cause *cause, Location lead)
{
    write_headline(writer, place_or(cause->location, lead), "note", cause->message, NULL);
    if (!location_same_line(cause->location, lead))
        write_source(writer, cause->location, false);
    if (!cause->help)
        return;
    const char *help = cause->help;
    if (cause->edits && !cause->checked)
        help = intern_format("%s; --diff checks this and prints the patch", help);
    write_headline(writer, place_or(cause->help_location, lead), "help", help, NULL);
}

static void write_finding(Writer *writer, const Finding *finding)
{
    write_headline(writer, finding->location, severity_names[finding->severity], finding->message,
                   rules[finding->rule].name);
}

void write_entry(Writer *writer, const GPtrArray *group, bool all)
{
    const Finding *lead = group_lead(group);
    write_finding(writer, lead);
    /* A finding about a whole file stands on its first line, which is not to blame. */
    if ((lead->name && lead->location.line) || lead->location.line > 1)
        write_source(writer, lead->location, lead->name || lead->location.column > 1);
    write_tables(writer, lead);
    write_others(writer, group, lead, all);
    write_holders(writer, group);
    if (lead->subject && lead->subject->kernels->len)
        write_text(writer, PAINT_NONE, "    '%s' reaches the device through %s\n", lead->name,
                   some_names(lead->subject->kernels));
    if (lead->cause)
        write_cause(writer, lead->cause, lead->location);
    if (lead->help)
        write_headline(writer, lead->location, "help", lead->help, NULL);
    write_text(writer, PAINT_NONE, "\n");
}

void write_sequel(Writer *writer, const GPtrArray *group, bool all)
{
    const Finding *lead = group_lead(group);
    write_finding(writer, lead);
    write_others(writer, group, lead, all);
    if (lead->cause)
        write_headline(writer, place_or(lead->cause->location, lead->location), "note",
                       "the cause is here, as shown above", NULL);
    write_text(writer, PAINT_NONE, "\n");
}

void write_note(Writer *writer, const GPtrArray *group)
{
    const Finding *lead = group_lead(group);
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Finding, finding, group)
        g_hash_table_add(lines, (void *)line_key(finding));
    unsigned more = g_hash_table_size(lines) - 1;
    const char *message = lead->message;
    if (more)
        message = intern_format("%s; --show lists %u more of this kind", message, more);
    write_headline(writer, lead->location, "note", message, rules[lead->rule].name);
}

static const char *describe_subject(const Subject *subject)
{
    static const char *const kinds[] = {"type", "kernel", "device variable"};
    static const char *const statuses[] = {"matches", "differs", "exists on one side only", "was not checked"};
    const char *aliases = subject->aliases->len ? intern_format(" (also %s)", some_names(subject->aliases)) : "";
    return intern_format("%s '%s'%s %s", kinds[subject->kind], subject->name, aliases, statuses[subject->status]);
}

void write_layouts(Writer *writer, const Run *run)
{
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    FOR_EACH (const FileResult, file, run->files) {
        FOR_EACH (const Subject, subject, file->subjects) {
            if (!subject_is_listed(subject))
                continue;
            const char *message = describe_subject(subject);
            const char *identity = intern_format("%s %p %p %u", message, (const void *)subject->symbol,
                                                 (const void *)subject->location.file, subject->location.line);
            if (!g_hash_table_add(shown, (void *)identity))
                continue;
            write_headline(writer, subject->location, "note", message, NULL);
            write_subject_table(writer, file, subject, NULL);
            write_text(writer, PAINT_NONE, "\n");
        }
    }
}
