/* Types are paired by qualified name, then by a typedef's name, as the same member of a paired type, and last by
 * their place. Never by how a compiler spells them. */
#include "compare/comparison.h"

/* A name, with what it means on each side. */
typedef struct {
    Subject *subject;
    EntityKind kind;
    unsigned sides; /* how many have laid it out */
    unsigned order;
    bool specialized; /* on any side, as in Entity */
} TypeCandidate;

static bool is_aggregate(const Type *type)
{
    return type_is_record(type_element(type)) || type_element(type)->kind == TYPE_VECTOR;
}

static void add_layout(TypeCandidate *candidate, unsigned side, const Entity *entity)
{
    Subject *subject = candidate->subject;
    subject->layouts[side] = (Layout){
        .type = entity->type, .align = entity->align, .spelling = entity->spelling, .problem = entity->problem};
    candidate->sides += entity->type != NULL;
    candidate->specialized |= entity->specialized;
    candidate->kind = MIN(candidate->kind, entity->kind);
    subject->minor |= entity->kind == ENTITY_ENUM || (entity->type && !is_aggregate(entity->type));
    bool better = !subject->location.file || (subject->location.system && !entity->location.system) ||
                  (!subject->location.column && location_same_line(subject->location, entity->location));
    if (better)
        subject->location = entity->location;
}

static GPtrArray *candidates_by_name(FileResult *file)
{
    GPtrArray *candidates = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (unsigned side = 0; side < file->sides->len; side++) {
        const Model *model = file_side(file, side)->model;
        if (!model)
            continue;
        FOR_EACH (const Entity, entity, model->entities) {
            /* A host's own `double2` is not OpenCL's. Where it is passed for that, the call compares the two. */
            bool is_opencls = file_side(file, side)->family == intern("opencl") && entity->location.system;
            if (!entity_is_type(entity) || (is_opencls && entity->kind == ENTITY_INSTANCE))
                continue;
            TypeCandidate *candidate = g_hash_table_lookup(known, entity->name);
            if (!candidate) {
                candidate = g_new(TypeCandidate, 1);
                *candidate = (TypeCandidate){file_add_subject(file, SUBJECT_TYPE, entity->name), entity->kind,
                                             .order = candidates->len};
                g_hash_table_insert(known, (void *)entity->name, candidate);
                g_ptr_array_add(candidates, candidate);
            }
            add_layout(candidate, side, entity);
        }
    }
    return candidates;
}

/* The name that most sides know leads, and a type's own name before a typedef's. */
static int order_candidates(const void *a, const void *b)
{
    const TypeCandidate *first = *(const TypeCandidate *const *)a, *second = *(const TypeCandidate *const *)b;
    int order = (int)second->sides - (int)first->sides;
    if (!order)
        order = (first->kind == ENTITY_ALIAS) - (second->kind == ENTITY_ALIAS);
    return order ? order : (int)first->order - (int)second->order;
}

/* Whether no side gives the two names different layouts. */
static bool can_merge(const FileResult *file, const Subject *a, const Subject *b)
{
    for (unsigned i = 0; i < file->sides->len; i++) {
        const Layout *first = &a->layouts[i], *second = &b->layouts[i];
        if (first->type && second->type &&
            (type_resolve(first->type) != type_resolve(second->type) || first->align != second->align))
            return false;
    }
    return true;
}

static void index_subject(Comparison *comparison, Subject *subject, const Subject *from)
{
    g_hash_table_insert(comparison->by_name, (void *)from->name, subject);
    FOR_EACH (const char, alias, from->aliases)
        g_hash_table_insert(comparison->by_name, (void *)alias, subject);
    for (unsigned i = 0; i < comparison->file->sides->len; i++) {
        const Type *type = from->layouts[i].type ? type_resolve(from->layouts[i].type) : NULL;
        const Subject *known = g_hash_table_lookup(comparison->by_type, type);
        if (type && type->kind != TYPE_SCALAR && (!known || known == from))
            g_hash_table_insert(comparison->by_type, (void *)type, subject);
    }
}

static bool is_everywhere(const FileResult *file, const Subject *subject)
{
    for (unsigned i = 0; i < file->sides->len; i++)
        if (file_side(file, i)->model && !subject->layouts[i].type)
            return false;
    return true;
}

static bool is_public_alias(const FileResult *file, const Subject *subject)
{
    for (unsigned i = 0; i < file->sides->len; i++)
        if (subject->layouts[i].type &&
            (subject->layouts[i].type->hidden || subject->layouts[i].spelling != subject->name))
            return false;
    return !strchr(subject->name, '<') && is_everywhere(file, subject);
}

/* `from` is left without a name, and is removed at the end. */
static void merge(Comparison *comparison, Subject *into, Subject *from)
{
    for (unsigned i = 0; i < comparison->file->sides->len; i++)
        if (!into->layouts[i].type && (from->layouts[i].type || from->layouts[i].problem))
            into->layouts[i] = from->layouts[i];
    index_subject(comparison, into, from);
    if (!into->public_alias && is_public_alias(comparison->file, from))
        into->public_alias = from->name;
    strings_add_once(into->aliases, from->name);
    FOR_EACH (const char, alias, from->aliases)
        strings_add_once(into->aliases, alias);
    from->name = NULL;
}

static Subject *same_type_as(const Comparison *comparison, const Subject *subject)
{
    for (unsigned i = 0; i < comparison->file->sides->len; i++) {
        Subject *known = subject->layouts[i].type
                             ? g_hash_table_lookup(comparison->by_type, type_resolve(subject->layouts[i].type))
                             : NULL;
        if (known && can_merge(comparison->file, known, subject))
            return known;
    }
    return NULL;
}

static bool is_compared(const FileResult *file, const Subject *subject)
{
    FOR_EACH_VALUE (const SidePair, pair, file->pairs)
        if (pair_has(file, *pair, subject))
            return true;
    return false;
}

static void pair_as_members(Comparison *comparison, const Type *host, const Type *device)
{
    if (!type_is_record(host) || !type_is_record(device))
        return;
    g_autoptr(GArray) fields = type_fields(host, NULL);
    FOR_EACH_VALUE (const Field, field, fields) {
        Subject *ours = g_hash_table_lookup(comparison->by_type, type_element(field->member->type));
        Field partner;
        if (!ours || !field->name || is_compared(comparison->file, ours) ||
            !type_find_field(device, field->name, &partner))
            continue;
        Subject *theirs = g_hash_table_lookup(comparison->by_type, type_element(partner.member->type));
        if (theirs && theirs != ours && !is_compared(comparison->file, theirs) &&
            can_merge(comparison->file, ours, theirs) &&
            type_element(field->member->type)->size * (uint64_t)partner.bit_size ==
                type_element(partner.member->type)->size * field->bit_size)
            merge(comparison, ours, theirs);
    }
}

static void pair_lone_members(Comparison *comparison)
{
    const FileResult *file = comparison->file;
    bool any_alone = false;
    FOR_EACH (const Subject, subject, file->subjects)
        any_alone |= subject->name && !is_compared(file, subject);
    if (!any_alone)
        return;
    FOR_EACH (const Subject, subject, file->subjects)
        FOR_EACH_VALUE (const SidePair, pair, file->pairs)
            if (subject->name && pair_has(file, *pair, subject))
                pair_as_members(comparison, subject->layouts[pair->host].type, subject->layouts[pair->device].type);
}

static void pair_by_place(Comparison *comparison)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    FOR_EACH (Subject, subject, comparison->file->subjects) {
        if (!subject->name || !subject->location.file || is_everywhere(comparison->file, subject))
            continue;
        g_autofree char *bare = g_regex_replace_literal(pattern("\\w+::"), subject->name, -1, 0, "", 0, NULL);
        const char *place = intern_format("%s:%u:%s", subject->location.file, subject->location.line, bare);
        Subject *known = g_hash_table_lookup(places, place);
        if (known && can_merge(comparison->file, known, subject))
            merge(comparison, known, subject);
        else
            g_hash_table_insert(places, (void *)place, subject);
    }
}

void pair_types(Comparison *comparison)
{
    FileResult *file = comparison->file;
    g_autoptr(GPtrArray) candidates = candidates_by_name(file);
    g_ptr_array_sort(candidates, order_candidates);
    FOR_EACH (const TypeCandidate, candidate, candidates) {
        Subject *subject = candidate->subject, *known = same_type_as(comparison, subject);
        if (known)
            merge(comparison, known, subject);
        else if (!candidate->sides && candidate->kind >= ENTITY_ALIAS && !candidate->specialized)
            subject->name = NULL; /* no side can instantiate it */
        else
            index_subject(comparison, subject, subject);
    }
    pair_by_place(comparison);
    pair_lone_members(comparison);
    for (unsigned i = file->subjects->len; i-- > 0;) {
        Subject *subject = file->subjects->pdata[i];
        strings_sort(subject->aliases);
        if (!subject->name)
            g_ptr_array_remove_index_fast(file->subjects, i);
    }
}
