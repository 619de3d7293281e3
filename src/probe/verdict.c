#include "probe/verdict.h"

#include "compare/mismatch.h"
#include "probe/fault.h"
#include "probe/protocol.h"
#include "text/source.h"

#include <inttypes.h>

enum { MOST_NAMED = 3 };

/* A finding whose message names sides, of which more may come. */
typedef struct {
    Finding *finding;
    const char *before, *after;
    GPtrArray *sides;
} ProbeReport;

struct Verdicts {
    FileResult *file;
    GHashTable *drafts; /* by all that is said apart from the sides */
    GHashTable *causes; /* by a type's name: why a host and a device differ in it */
};

/* What one side shows of one subject. */
typedef struct {
    Verdicts *verdicts;
    const Measured *measured;
    const Root *root;
    const CodeFault *fault; /* or NULL */
} Case;

static void draft_close(void *data)
{
    ProbeReport *draft = data;
    draft->finding->message =
        intern_format("%s%s%s", draft->before, file_describe_sides(draft->finding->file, draft->sides), draft->after);
    g_ptr_array_unref(draft->sides);
    g_free(draft);
}

Verdicts *verdicts_new(FileResult *file)
{
    Verdicts *verdicts = g_new(Verdicts, 1);
    *verdicts = (Verdicts){file, g_hash_table_new_full(NULL, NULL, NULL, draft_close), g_hash_table_new(NULL, NULL)};
    FOR_EACH (const Finding, finding, file->findings) {
        if (finding->rule > RULE_SIZE || !finding->cause)
            continue;
        FOR_EACH (const char, holder, finding->holders)
            if (!g_hash_table_contains(verdicts->causes, holder))
                g_hash_table_insert(verdicts->causes, (void *)holder, finding->cause);
        g_hash_table_insert(verdicts->causes, (void *)finding->name, finding->cause);
    }
    return verdicts;
}

void verdicts_close(Verdicts *verdicts)
{
    g_hash_table_unref(verdicts->drafts);
    g_hash_table_unref(verdicts->causes);
    g_free(verdicts);
}

/* The message is `before`, the sides, and `after`. */
static Finding *say(Verdicts *verdicts, Rule rule, const Subject *subject, unsigned side, const char *before,
                    const char *after)
{
    const char *key = intern_format("%d %p %s\n%s", rule, (const void *)subject, before, after);
    ProbeReport *draft = g_hash_table_lookup(verdicts->drafts, key);
    if (!draft) {
        draft = g_new(ProbeReport, 1);
        *draft = (ProbeReport){file_add_finding(verdicts->file, rule, subject, ""), before, after, g_ptr_array_new()};
        draft->finding->host = draft->finding->device = side;
        g_hash_table_insert(verdicts->drafts, (void *)key, draft);
    }
    strings_add_once(draft->sides, file_side(verdicts->file, side)->name);
    return draft->finding;
}

static const char *path_from_subject(const Root *root, const char *path)
{
    if (root->parameter && path)
        return intern_format("%s.%s", root->parameter, path);
    return path ? path : root->parameter;
}

static const char *full_name(const Root *root, const char *path)
{
    path = path_from_subject(root, path);
    return path ? intern_format("%s::%s", root->subject->name, path) : root->subject->name;
}

/* Debug information has no columns. */
static Location at_word(Location location, const char *word)
{
    const Source *source = source_get(location.file);
    if (source && word && !location.column)
        location.column = source_find_word(source, location.line, word);
    return location;
}

static Cause compiler_cause(const Case *found)
{
    const SideResult *side = file_side(found->verdicts->file, found->measured->collection->side);
    const ProbedType *innermost = found->fault ? found->fault->innermost : found->root->probed;
    Location location = at_word(innermost->type->location, name_last_word(innermost->name));
    Cause cause = {.key = intern_format("compiler %s:%u %s", location.file ? location.file : "", location.line,
                                        name_last_word(innermost->name)),
                   .kind = CAUSE_COMPILER,
                   .location = location,
                   .help_location = location.system ? (Location){0} : location};
    if (!found->measured->own_compiler) {
        cause.message = intern_format("the device's own compiler does not treat '%s' as %s does for %s; look for a "
                                      "macro or a type that depends on the device",
                                      innermost->name, side->compiler, side->target);
    } else if (!found->fault) {
        cause.message = intern_format("'%s' is laid out as declared, so the fault is in how %s or the driver passes it",
                                      innermost->name, side->compiler);
    } else {
        cause.message = intern_format("this is the compiler's fault: the code that %s generates for '%s' contradicts "
                                      "its own sizeof and offsetof, so no static_assert can see it",
                                      side->compiler, innermost->name);
        cause.help = fault_help(found->fault);
    }
    return cause;
}

static Finding *report(const Case *found, const char *path, Location location, const char *before, const char *after)
{
    Subject *subject = found->root->subject;
    Finding *finding =
        say(found->verdicts, found->measured->rule, subject, found->measured->collection->side, before, after);
    finding->member = path_from_subject(found->root, path);
    if (subject->kind == SUBJECT_TYPE && location.file && !location.system)
        finding->location = at_word(location, text_capture(path, "\\A(?:\\w+::)?(\\w+)"));
    subject->status = STATUS_MISMATCH;
    return finding;
}

static void give_cause(Finding *finding, Cause cause)
{
    cause.edits = NULL; /* they belong to the finding that the cause was made for */
    if (!finding->cause)
        finding->cause = g_memdup2(&cause, sizeof cause);
}

static const char *describe_change(const ProbeChange *change)
{
    const Sample *sample = change->sample;
    g_autoptr(GPtrArray) ways = g_ptr_array_new();
    if (change->by_value)
        strings_add(ways, intern_format("by value, sent %s and read %s", sample->by_value, change->by_value), NULL);
    if (change->in_array)
        strings_add(ways, intern_format("in an array, sent %s and read %s", sample->in_array, change->in_array), NULL);
    return intern_format(": %s", strings_join(ways, "; "));
}

/* `change` is of the same member, or NULL. */
static void report_fault(const Case *found, const ProbeChange *change)
{
    const CodeFault *fault = found->fault;
    const char *what = fault->number.what;
    const char *before = intern_format(
        "'%s' %s %s %" PRIu64 " %s ", full_name(found->root, fault->path), g_str_equal(what, "size") ? "has" : "is at",
        what, fault->measured, found->measured->rule == RULE_PROBE ? "on the device, for" : "in the code generated by");
    const char *after = intern_format(", not the declared %" PRIu64 "%s", fault->number.declared,
                                      change ? describe_change(change) : "");
    Finding *finding = report(found, fault->path, fault->location, before, after);
    finding->in_bits = g_str_equal(what, "bit");
    finding->digest = intern_format("%s-%" PRIu64 "-%" PRIu64, what, fault->number.declared, fault->measured);
    finding_add_value(finding, "declared", fault->number.declared);
    finding_add_value(finding, file_side(found->verdicts->file, found->measured->collection->side)->name,
                      fault->measured);
    give_cause(finding, compiler_cause(found));
}

static void report_change(const Case *found, const ProbeChange *change)
{
    const char *before =
        intern_format("'%s' arrives changed on the device, %sfor ", full_name(found->root, change->sample->name),
                      change->sender ? intern_format("from %s, ", change->sender) : "");
    Finding *finding = report(found, change->sample->name, change->sample->location, before, describe_change(change));
    const Cause *known = g_hash_table_lookup(found->verdicts->causes, found->root->subject->name);
    if (!change->sender)
        give_cause(finding, compiler_cause(found));
    else if (known)
        give_cause(finding, *known);
    else
        give_cause(finding, (Cause){.key = intern_format("sent %s", found->root->probed->name),
                                    .message = intern_format("%s and the device lay '%s' out differently",
                                                             change->sender, found->root->probed->name)});
}

static void judge(const Case *found, const GPtrArray *changes)
{
    const ProbeChange *same_member = NULL;
    FOR_EACH (const ProbeChange, change, changes) {
        if (found->fault && change->sample->name == found->fault->path && !same_member)
            same_member = change;
        else
            report_change(found, change);
    }
    if (found->fault)
        report_fault(found, same_member);
}

static void add_gap(GPtrArray *gaps, const char *name, const char *member, const char *reason)
{
    const char *gap = intern_format("'%s%s%s' (%s)", name, member ? "::" : "", member ? member : "", reason);
    if (!gaps->len || gaps->pdata[gaps->len - 1] != gap)
        strings_add(gaps, gap, NULL);
}

static void list_unmeasured(const Measured *measured, const ProbedType *probed, GPtrArray *gaps)
{
    const char *unknown =
        measured->rule == RULE_PROBE ? "it is far from its declared place" : "it is no constant there";
    if (probed->problem || measured->values[probed->slot] == VALUE_UNKNOWN) {
        add_gap(gaps, probed->name, NULL, probed->problem ? probed->problem : unknown);
        return;
    }
    FOR_EACH_VALUE (const ProbedPart, part, probed->parts)
        if (part->problem || measured->values[part->slot] == VALUE_UNKNOWN)
            add_gap(gaps, probed->name, part->name, part->problem ? part->problem : unknown);
}

/* The declared layouts of these were compared, so this is said without a warning. */
static void note_gaps(Verdicts *verdicts, const Measured *measured, const char *what, GPtrArray *gaps)
{
    unsigned count = gaps->len;
    if (!count)
        return;
    g_ptr_array_set_size(gaps, (int)MIN(count, MOST_NAMED));
    const char *after = intern_format(": %s%s", strings_join(gaps, ", "),
                                      count > gaps->len ? intern_format(" and %u more", count - gaps->len) : "");
    Finding *note = say(verdicts, RULE_PARTLY_CHECKED, NULL, measured->collection->side, what, after);
    note->severity = SEVERITY_NOTE;
    note->topic = intern(what);
    note->location.file = file_side(verdicts->file, measured->collection->side)->file;
}

static void note_all_gaps(Verdicts *verdicts, const Measured *measured)
{
    g_autoptr(GPtrArray) unmeasured = g_ptr_array_new();
    g_autoptr(GPtrArray) unsent = g_ptr_array_new();
    g_autoptr(GPtrArray) arrays_only = g_ptr_array_new();
    FOR_EACH (const ProbedType, probed, measured->collection->probed_types) {
        /* A library's stream is the host's own, or has an error of its own. */
        if (measured->rule == RULE_PROBE || !probed->type->location.system || !type_uncopyable_part(probed->type))
            list_unmeasured(measured, probed, unmeasured);
        if (probed->not_sent)
            add_gap(unsent, probed->name, NULL, probed->not_sent);
        else if (probed->not_by_value && probed->samples)
            add_gap(arrays_only, probed->name, NULL, probed->not_by_value);
    }
    /* Both levels usually miss the same, which then makes one note. */
    note_gaps(verdicts, measured, "not measured in the code generated by ", unmeasured);
    if (measured->rule != RULE_PROBE)
        return;
    note_gaps(verdicts, measured, "not sent through a launch, for ", unsent);
    note_gaps(verdicts, measured, "sent in an array but not by value, for ", arrays_only);
}

static GHashTable *group_changes(const GArray *changes)
{
    GHashTable *groups = table_of_lists();
    FOR_EACH_VALUE (ProbeChange, change, changes) {
        table_add_under(groups, change->probed, change);
    }
    return groups;
}

/* A record that is no subject is reported with the first subject that holds it. */
static void judge_held(Verdicts *verdicts, const Measured *measured, GHashTable *changes, GHashTable *reported)
{
    FOR_EACH (ProbedType, probed, measured->collection->probed_types) {
        const GPtrArray *own = g_hash_table_lookup(changes, probed);
        const ProbedType *top = probed;
        const char *path = NULL;
        for (; own && top->holder && !g_hash_table_contains(reported, top); top = top->holder)
            path = intern_format("%s%s%s", top->held_as->name, path ? "." : "", path ? path : "");
        const Root *known = g_hash_table_lookup(reported, top);
        if (path && known && known->subject->status != STATUS_MISMATCH)
            judge(&(Case){verdicts, measured, &(Root){known->subject, path_from_subject(known, path), probed}, NULL},
                  own);
    }
}

void verdicts_add(Verdicts *verdicts, const Measured *measured, const GArray *changes)
{
    const Collection *collection = measured->collection;
    g_autoptr(GHashTable) faults = faults_find(collection, measured->values);
    g_autoptr(GHashTable) changed = group_changes(changes);
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Root, root, collection->roots) {
        Layout *layout = &root->subject->layouts[collection->side];
        if (root->subject->kind != SUBJECT_KERNEL && type_is_record(layout->type)) {
            Model *model = file_side(verdicts->file, collection->side)->model;
            const Type *as_measured = probed_type_as_measured(root->probed, measured->values, model);
            if (measured->rule == RULE_PROBE)
                layout->probed = as_measured;
            else
                layout->generated = as_measured;
        }
        Case found = {verdicts, measured, root, g_hash_table_lookup(faults, root->probed)};
        if (found.fault)
            root->subject->status = STATUS_MISMATCH;
        if (g_hash_table_contains(reported, root->probed))
            continue;
        g_hash_table_insert(reported, root->probed, root);
        judge(&found, g_hash_table_lookup(changed, root->probed));
    }
    judge_held(verdicts, measured, changed, reported);
    note_all_gaps(verdicts, measured);
}

void verdicts_add_failure(Verdicts *verdicts, unsigned side, const char *reason)
{
    const char *after =
        intern_format(" was not checked against its declared layouts: %s; --generated=never leaves this out", reason);
    say(verdicts, RULE_PARTLY_CHECKED, NULL, side, "the code generated by ", after)->topic = intern("generated code");
}
