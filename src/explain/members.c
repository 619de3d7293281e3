/* Pairs the members of one record, and explains those that only one side has. */
#include "explain/descent.h"

bool member_is_base(const Member *member)
{
    return member && (member->kind == MEMBER_BASE || member->kind == MEMBER_VIRTUAL_BASE);
}

static bool share_a_field(const Type *ours, const Type *theirs)
{
    if (!type_is_record(ours) || !type_is_record(theirs))
        return false;
    g_autoptr(GArray) fields = type_fields(ours, NULL);
    Field found;
    FOR_EACH_VALUE (const Field, field, fields)
        if (field->name && type_find_field(theirs, field->name, &found))
            return true;
    return false;
}

typedef enum { UNLIKE, ALIKE, SAME } MemberLikeness;

/* Compilers spell the name of a base in their own ways, and an anonymous struct has none. */
static MemberLikeness likeness(const Member *ours, const Member *theirs)
{
    if (ours->name || theirs->name || ours->kind != theirs->kind)
        return ours->name && ours->name == theirs->name ? SAME : UNLIKE;
    const Type *a = type_resolve(ours->type), *b = type_resolve(theirs->type);
    if (ours->kind == MEMBER_VTABLE || (a->name && a->name == b->name))
        return SAME;
    return (a->name && type_bare_name(a) == type_bare_name(b)) || share_a_field(a, b) ? ALIKE : UNLIKE;
}

/* The search starts at the same index, and widens. */
const Member *member_partner(const Records *records, Role role, const Member *member)
{
    const Type *other = records->types[!role];
    unsigned index = (unsigned)(member - type_member_at(records->types[role], 0));
    const Member *alike = NULL;
    for (unsigned distance = 0; distance <= MAX(index, type_member_count(other)); distance++) {
        const Member *near[] = {type_member_at(other, index + distance), type_member_at(other, index - distance)};
        for (size_t i = 0; i < G_N_ELEMENTS(near); i++) {
            MemberLikeness found = near[i] ? likeness(member, near[i]) : UNLIKE;
            if (found == SAME)
                return near[i];
            if (found == ALIKE && !alike)
                alike = near[i];
        }
    }
    return alike;
}

const char *records_name(const Records *records)
{
    const Type *record = records->types[ROLE_HOST];
    for (const Use *use = records->outer; use && !record->name && !record->closure; use = use->outer) {
        if (use->name)
            return use->name;
        if (use->owner)
            record = use->owner;
    }
    return type_spelling(record);
}

const char *member_label(const Member *member)
{
    if (member->name)
        return member->name;
    return member->kind == MEMBER_VTABLE ? "the virtual table" : type_spelling(member->type);
}

/* nvcc's debug information does not give members their own lines. */
static Location member_place(const Records *records, Role role, const Member *member)
{
    const Type *record = records->types[role];
    if (records->context->sides[role]->vague && member->name) {
        Code body = record_text(context_text(records->context, role), record).body;
        const Token *name = code_find(body, member->name);
        if (name)
            return code_place(body, name);
    }
    return member->location.file && member->location.line ? member->location : record->location;
}

Use member_use(const Records *records, const Member *const members[2])
{
    return (Use){{member_place(records, ROLE_HOST, members[0]), member_place(records, ROLE_DEVICE, members[1])},
                 members[0]->name,
                 .owner = records->types[ROLE_HOST],
                 .outer = records->outer};
}

static Cause *explain_extra_table(const Records *records, Role role)
{
    const CauseContext *context = records->context;
    /* Microsoft's layout has a pointer of its own for them, which its debug information hides. */
    if (has_virtual_bases(records->types[role]))
        return cause_of_class_rule(records, CLASS_VIRTUAL_BASES);
    const char *effect =
        intern_format("'%s' has a virtual function on %s only", records_name(records), context_side(context, role));
    Code bodies[2];
    for (Role each = ROLE_HOST; each <= ROLE_DEVICE; each++)
        bodies[each] = record_text(context_text(context, each), records->types[each]).body;
    Cause *cause = cause_in_attribute(context, bodies, "\\Avirtual\\z", records->outer, effect, NULL);
    return propose(cause, records->types[role]->location, "share a struct with no virtual function");
}

static Cause *explain_extra_base(const Records *records, Role role, const Member *base, const char *effect)
{
    const CauseContext *context = records->context;
    Code heads[2];
    for (Role each = ROLE_HOST; each <= ROLE_DEVICE; each++) {
        Code head = record_text(context_text(context, each), records->types[each]).head;
        heads[each] = code_find(head, ":") ? code_between(head, code_find(head, ":"), head.end) : head;
    }
    Cause *cause = cause_in_expression(context, heads, records->outer, effect);
    if (!cause && base->kind == MEMBER_VIRTUAL_BASE)
        return cause_of_class_rule(records, CLASS_VIRTUAL_BASES);
    return propose(cause, records->types[role]->location, "give it the same bases on every side");
}

Cause *explain_extra_member(const Records *records, Role role, const Member *member)
{
    const CauseContext *context = records->context;
    const Type *record = records->types[role];
    const char *name = member_label(member), *side = context_side(context, role);
    const char *effect = record->closure ? intern_format("only %s captures '%s'", side, name)
                                         : intern_format("'%s' exists on %s only", name, side);
    if (member->kind == MEMBER_VTABLE)
        return explain_extra_table(records, role);
    if (member_is_base(member))
        return explain_extra_base(
            records, role, member,
            intern_format("'%s' is a base of '%s' on %s only", name, records_name(records), side));
    Location place = member_place(records, role, member);
    const Branch *branch = NULL;
    Cause *cause = cause_of_presence(context, role, place, effect, &branch);
    if (record->closure) {
        if (!cause)
            cause = cause_new(CAUSE_CAPTURES, NULL, place,
                              intern_format("the compilers disagree on what the lambda captures: %s", effect));
        return propose(cause, record->location, "name each capture in the lambda's brackets");
    }
    if (cause)
        return place.system ? cause : propose_unguarded_member(cause, branch, place, name);
    /* A macro may have declared it. */
    const Source *source = source_get(place.file);
    return source ? cause_in_code(context, source_code_line(source, place.line), place, effect) : NULL;
}
