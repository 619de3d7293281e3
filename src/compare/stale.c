#include "compare/stale.h"

#include "compare/comparison.h"
#include "compare/stale_change.h"
#include "compare/stale_index.h"

#include <inttypes.h>

enum { MOST_NAMED = 5 };

typedef struct {
    Run *run;
    const char *name;
    SourceIndex *index;
    Differ *differ;
    GHashTable *findings; /* key -> Finding, which is one of `made` */
    GPtrArray *made;
    GHashTable *compared[3]; /* the identities of subjects, by SubjectKind */
    GHashTable *described;   /* the subjects whose members the current snapshot gives */
    GPtrArray *stale_files;
} Audit;

static void snapshot_free(void *data)
{
    model_free(((Snapshot *)data)->model);
    g_free(data);
}

GPtrArray *snapshots_new(void)
{
    return g_ptr_array_new_with_free_func(snapshot_free);
}

Snapshot *snapshots_add(GPtrArray *snapshots, Snapshot snapshot)
{
    g_ptr_array_add(snapshots, g_memdup2(&snapshot, sizeof snapshot));
    return snapshots->pdata[snapshots->len - 1];
}

typedef enum { FIT_NONE, FIT_VENDOR, FIT_EXACT } Fit;

static Fit side_fit(const SideResult *side, const Snapshot *snapshot)
{
    if (side->status != SIDE_OK || side->role != snapshot->role)
        return FIT_NONE;
    const char *architecture = text_capture(side->target, "--(sm_\\d+|gfx[-\\w]+)");
    if (snapshot->side ? snapshot->side == side->name : architecture && architecture == snapshot->architecture)
        return FIT_EXACT;
    return !side->vendor || !snapshot->vendor || (side->vendor & snapshot->vendor) ? FIT_VENDOR : FIT_NONE;
}

static Fit best_fit(const FileResult *file, const Snapshot *snapshot)
{
    Fit best = FIT_NONE;
    FOR_EACH (const SideResult, side, file->sides)
        best = MAX(best, side_fit(side, snapshot));
    return best;
}

/* One thing of the source, however many files reach it. */
static const char *identity_of(const Subject *subject)
{
    return intern_format("%d %s %p %p %u", subject->kind, subject->name, (const void *)subject->symbol,
                         (const void *)subject->location.file, subject->location.line);
}

static const char *noun_for(const Subject *subject)
{
    static const char *const kinds[] = {"", "kernel ", "device variable "};
    return intern_format("%s'%s'", kinds[subject->kind], subject->name);
}

/* Findings with one key are one finding, whose message is the first's. */
static Finding *report(Audit *audit, Counterpart place, Rule rule, const char *key, const char *message)
{
    key = intern_format("%d %s %s", rule, place.subject ? identity_of(place.subject) : "", key);
    Finding *finding = g_hash_table_lookup(audit->findings, key);
    if (!finding) {
        finding = file_add_finding(place.file, rule, place.subject, message);
        g_ptr_array_add(audit->made, g_ptr_array_steal_index(place.file->findings, place.file->findings->len - 1));
        g_hash_table_insert(audit->findings, (void *)key, finding);
    }
    return finding;
}

/* What came of holding an entity against one side. */
typedef struct {
    const Entity *entity;
    Counterpart source;
    unsigned side;
    Fit fit;
    LayoutChange change;
} Staleness;

static void report_stale(Audit *audit, const Snapshot *snapshot, const Staleness *outcome)
{
    const LayoutChange *change = &outcome->change;
    const Subject *subject = outcome->source.subject;
    Finding *finding = report(audit, outcome->source, RULE_STALE_BINARY, change->text,
                              intern_format("%s differs in %s: %s", noun_for(subject), snapshot->label, change->text));
    Field field;
    if (type_find_field(subject->layouts[outcome->side].type, change->member, &field) && field.member->location.file &&
        !field.member->location.system)
        finding->location = locate_member(field.member->location, change->member);
    finding->member = change->member;
    finding->in_bits = change->in_bits;
    finding->digest = intern_format("%08" PRIx64, (change->digest ^ g_str_hash(change->text)) & UINT32_MAX);
    if (change->has_values) {
        finding_add_value(finding, file_side(outcome->source.file, outcome->side)->name, change->source);
        finding_add_value(finding, snapshot->label, change->built);
    }
    strings_add_once(audit->stale_files, snapshot->file);
}

/* Why a difference may be no fault, or NULL. Where hosts and devices agree on a type, the binary must agree with them,
 * whatever it was built for. */
static const char *excuse(const Snapshot *snapshot, const Staleness *outcome, bool doubtful)
{
    const Subject *subject = outcome->source.subject;
    if (doubtful)
        return intern_format("that one is defined in '%s', and may be another of the same name",
                             outcome->entity->location.file);
    bool shared =
        subject->status == STATUS_MATCH || (subject->kind != SUBJECT_TYPE && subject->status != STATUS_MISMATCH);
    if (outcome->fit == FIT_EXACT || shared)
        return NULL;
    const char *target = snapshot->side ? snapshot->side : snapshot->architecture;
    return intern_format("it may depend on the target, so add a side for %s to --sides", target ? target : "that");
}

/* The source agrees with an entity if any of the sides that fit best does. `fit` is FIT_NONE if none has it. */
static Staleness hold_against(Audit *audit, const Snapshot *snapshot, const Entity *entity, const GArray *counterparts)
{
    Staleness first = {0};
    FOR_EACH_VALUE (const Counterpart, source, counterparts) {
        Fit fit = best_fit(source->file, snapshot);
        for (unsigned i = 0; fit && i < source->file->sides->len; i++) {
            Layout layout = source->subject->layouts[i];
            /* A report gives one symbol for all of a kernel's sides. */
            if (snapshot->side)
                layout.symbol = source->subject->symbol;
            if (!layout.type || side_fit(file_side(source->file, i), snapshot) != fit)
                continue;
            Staleness outcome = {entity, *source, i, fit,
                                 entity->kind == ENTITY_KERNEL
                                     ? kernel_change(audit->differ, entity, &layout, fit == FIT_EXACT)
                                     : value_change(audit->differ, entity, &layout)};
            if (!outcome.change.text)
                return outcome;
            first = first.fit >= fit ? first : outcome;
        }
    }
    return first;
}

static bool has_named_members(const Type *record)
{
    g_autoptr(GArray) fields = type_fields(record, NULL);
    FOR_EACH_VALUE (const Field, field, fields)
        if (field->name)
            return !type_is_empty(record);
    return false;
}

/* A struct of the user's that a snapshot takes, or points to, and does not describe. */
static void report_unseen(Audit *audit, const Snapshot *snapshot, Counterpart holder, const Type *built,
                          const Type *source)
{
    bool pointed_to = type_element(source)->kind == TYPE_POINTER;
    const Type *named = pointed_to ? type_element(source)->target : source, *record = type_element(named);
    if (!type_is_record(record) || !has_named_members(record) || record->location.system ||
        (!pointed_to && type_is_record(type_element(built))))
        return;
    Subject *subject = source_index_type(audit->index, holder.file, record->name ? record : named);
    if (g_hash_table_contains(audit->described, subject ? identity_of(subject) : NULL) || (!subject && pointed_to))
        return;
    const char *what = subject ? noun_for(subject) : intern_format("a struct in %s", noun_for(holder.subject));
    Finding *warning = report(
        audit, (Counterpart){holder.file, subject ? subject : holder.subject}, RULE_PARTLY_CHECKED, "members",
        intern_format(
            "%s was not compared member by member with %s, which gives at most its size%s", what, snapshot->label,
            snapshot->side ? "" : "; -g -fstandalone-debug, or nvcc's -G, describes the structs that its code uses"));
    /* All that the binary records was compared. */
    warning->severity = SEVERITY_WARNING;
}

static void report_agreement(Audit *audit, const Snapshot *snapshot, const Staleness *outcome)
{
    const Entity *entity = outcome->entity;
    const Type *source = outcome->source.subject->layouts[outcome->side].type;
    if (entity->kind != ENTITY_KERNEL)
        report_unseen(audit, snapshot, outcome->source, entity->type, source);
    /* A saved report describes a member's struct only if that has an entry of its own. */
    if (snapshot->side && entity_is_type(entity)) {
        FOR_EACH_VALUE (const Member, member, entity->type->members) {
            Field field;
            if (type_find_field(source, member->name, &field) && type_is_record(type_element(field.member->type)))
                report_unseen(audit, snapshot, outcome->source, member->type, field.member->type);
        }
    }
    for (unsigned i = 0; entity->kind == ENTITY_KERNEL && source->members && i < source->members->len; i++)
        report_unseen(audit, snapshot, outcome->source, g_array_index(entity->type->members, Member, i).type,
                      g_array_index(source->members, Member, i).type);
}

static void audit_entity(Audit *audit, const Snapshot *snapshot, const Entity *entity, GArray *agreements)
{
    bool doubtful = false;
    g_autoptr(GArray) counterparts = source_index_find(audit->index, snapshot, entity, &doubtful);
    Staleness outcome = hold_against(audit, snapshot, entity, counterparts);
    if (!outcome.fit)
        return;
    const Subject *subject = outcome.source.subject;
    const char *why = outcome.change.text ? excuse(snapshot, &outcome, doubtful) : NULL;
    if (entity->type->size || entity->kind == ENTITY_KERNEL)
        g_hash_table_add(audit->compared[subject->kind], (void *)identity_of(subject));
    if (entity_is_type(entity) && (type_is_record(entity->type) || outcome.change.text))
        g_hash_table_add(audit->described, (void *)identity_of(subject));
    if (why)
        report(audit, outcome.source, RULE_PARTLY_CHECKED, "doubt",
               intern_format("%s differs in %s (%s), but %s", noun_for(subject), snapshot->label, outcome.change.text,
                             why))
            ->severity = SEVERITY_WARNING;
    else if (outcome.change.text)
        report_stale(audit, snapshot, &outcome);
    else
        g_array_append_val(agreements, outcome);
}

/* Why none of the snapshot can be compared, or NULL. */
static const char *obstacle(const Run *run, const Snapshot *snapshot)
{
    if (snapshot->form)
        return intern_format("some of the code in %s is in %s, which cannot be read", snapshot->label, snapshot->form);
    FOR_EACH (const FileResult, file, run->files)
        if (best_fit(file, snapshot))
            return NULL;
    return intern_format("no side compiled the source for the GPUs of %s; add one to --sides", snapshot->label);
}

static void audit_snapshot(Audit *audit, const Snapshot *snapshot)
{
    const char *reason = obstacle(audit->run, snapshot);
    if (reason) {
        report(audit, (Counterpart){audit->run->files->pdata[0], NULL}, RULE_PARTLY_CHECKED,
               intern_format("%d %d", snapshot->vendor, snapshot->form != NULL), reason);
        return;
    }
    g_hash_table_remove_all(audit->described);
    g_autoptr(GArray) agreements = g_array_new(false, false, sizeof(Staleness));
    FOR_EACH (const Entity, entity, snapshot->model->entities)
        audit_entity(audit, snapshot, entity, agreements);
    FOR_EACH_VALUE (const Staleness, outcome, agreements)
        report_agreement(audit, snapshot, outcome);
}

static Cause *stale_cause(const Audit *audit, bool saved)
{
    unsigned count = audit->stale_files->len;
    g_autoptr(GPtrArray) named = g_ptr_array_copy(audit->stale_files, NULL, NULL);
    g_ptr_array_set_size(named, (int)MIN(count, MOST_NAMED));
    const char *files = intern_format("'%s'%s", strings_join(named, "', '"),
                                      count > MOST_NAMED ? intern_format(" and %u more", count - MOST_NAMED) : "");
    Cause cause = {
        .key = intern_format("stale %s", audit->name),
        .kind = CAUSE_STALE,
        .message =
            intern_format("%s %s made from other source, or with other flags", files, count == 1 ? "was" : "were"),
        .help = saved ? NULL : intern_format("build %s again", count == 1 ? "it" : "them"),
    };
    return g_memdup2(&cause, sizeof cause);
}

static void conclude(Audit *audit, const Snapshot *first, bool partial)
{
    static const char *const nouns[] = {"type", "kernel", "device variable"};
    g_autoptr(GPtrArray) counts = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(nouns); i++) {
        unsigned count = g_hash_table_size(audit->compared[i]);
        if (count)
            strings_add(counts, intern_format("%u %s%s", count, nouns[i], plural(count)), NULL);
        g_hash_table_unref(audit->compared[i]);
    }
    FOR_EACH (Finding, finding, audit->made) {
        if (finding->rule == RULE_STALE_BINARY)
            finding->cause = stale_cause(audit, first->side != NULL);
        g_ptr_array_add(audit->run->findings, finding);
    }
    g_ptr_array_sort(audit->run->findings, finding_order);
    if (counts->len) {
        strings_add(audit->run->notes, intern_format("compared with '%s': %s", audit->name, strings_join(counts, ", ")),
                    NULL);
        return;
    }
    const char *reason = obstacle(audit->run, first);
    if (!reason && first->side)
        reason = "it has none of the types or kernels that were checked";
    if (!reason)
        reason = "it shows none of the types or kernels that were checked; check the kernels' own source, or build "
                 "with debug information";
    strings_add(partial ? audit->run->notes : audit->run->errors,
                intern_format("nothing in '%s' could be compared: %s", audit->name, reason), NULL);
}

void compare_snapshots(Run *run, const char *name, const GPtrArray *snapshots, bool partial)
{
    g_autoptr(SourceIndex) index = source_index_new(run, snapshots);
    g_autoptr(Differ) differ = differ_new(NULL);
    g_autoptr(GHashTable) findings = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) described = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) made = g_ptr_array_new();
    g_autoptr(GPtrArray) stale_files = g_ptr_array_new();
    Audit audit = {run, name, index, differ, findings, made, .described = described, .stale_files = stale_files};
    for (size_t i = 0; i < G_N_ELEMENTS(audit.compared); i++)
        audit.compared[i] = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Snapshot, snapshot, snapshots)
        audit_snapshot(&audit, snapshot);
    conclude(&audit, snapshots->pdata[0], partial);
}
