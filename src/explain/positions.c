/* Why something of a record lies further on for one side. It was pushed if, on that side, what comes before it reaches
 * past its place on the other. Then the question passes to that member. Otherwise the reason is in the padding. */
#include "explain/descent.h"

static uint64_t bits_of(const Member *member)
{
    return member->bit_size ? member->bit_size : 8 * member->type->size;
}

/* A record without its tail padding and its virtual bases, in which a class that derives from it may put its members.
 */
static uint64_t data_bits(const Type *type)
{
    uint64_t end = 0;
    FOR_EACH_VALUE (const Member, member, type_resolve(type)->members) {
        if (member->kind == MEMBER_VIRTUAL_BASE || type_is_empty(member->type))
            continue;
        end = MAX(end, member->bit_offset + (member_is_base(member) ? data_bits(member->type) : bits_of(member)));
    }
    return end;
}

static bool has_whole_room(const Member *member, uint64_t next)
{
    if (member_is_base(member) && has_virtual_bases(member->type))
        return false;
    return member->bit_offset + bits_of(member) <= next || !type_is_record(member->type);
}

static uint64_t end_of(const Member *member, uint64_t next)
{
    return member->bit_offset + (has_whole_room(member, next) ? bits_of(member) : data_bits(member->type));
}

static bool is_plain_field(const Member *member)
{
    return member->kind == MEMBER_FIELD && member->type->size && !type_is_empty(member->type);
}

/* What reaches furthest, of all that starts before a place. */
static const Member *last_before(const Type *record, const Member *next, uint64_t bit)
{
    if (next && next != type_member_at(record, 0) && next->kind == MEMBER_FIELD && is_plain_field(next - 1) &&
        end_of(next - 1, bit) == bit)
        return next - 1;
    const Member *last = NULL;
    FOR_EACH_VALUE (const Member, member, record->members) {
        if (member == next || member->bit_offset >= bit)
            continue;
        if (!last || end_of(member, bit) > end_of(last, bit) ||
            (end_of(member, bit) == end_of(last, bit) && type_is_empty(last->type)))
            last = member;
    }
    return last;
}

static Shift shift_new(const Records *records, const Member *const members[2], uint64_t host, uint64_t device)
{
    Shift shift = {{members[0], members[1]}, {host, device}, host > device ? ROLE_HOST : ROLE_DEVICE, NULL, 0};
    shift.before = last_before(records->types[shift.late], members[shift.late], shift.bits[shift.late]);
    if (shift.before)
        shift.end_before = end_of(shift.before, shift.bits[shift.late]);
    return shift;
}

static Shift shift_of_member(const Records *records, const Member *const members[2])
{
    return shift_new(records, members, members[0]->bit_offset, members[1]->bit_offset);
}

static Shift shift_of_end(const Records *records, uint64_t host, uint64_t device)
{
    return shift_new(records, (const Member *[]){NULL, NULL}, host, device);
}

static Code width_of(DeclarationText declaration)
{
    Code suffix = declaration.suffix;
    if (!code_has_at(suffix, suffix.start, ":"))
        return declaration.name ? suffix : declaration.whole;
    return code_between(suffix, suffix.start + 1, code_find(suffix, "=") ? code_find(suffix, "=") : suffix.end);
}

static Cause *explain_member_size(const Records *records, const Member *const members[2])
{
    const CauseContext *context = records->context;
    Use use = member_use(records, members);
    if (members[0]->bit_size == members[1]->bit_size)
        return explain_types(context, members[0]->type, members[1]->type, ASPECT_LAYOUT, &use);
    uint64_t widths[2] = {bits_of(members[0]), bits_of(members[1])};
    const char *effect =
        intern_format("the width of '%s' is %s", use.name, context_values(context, widths[0], widths[1]));
    if (!location_same_line(use.location[0], use.location[1]))
        return propose_bound(cause_of_two_places(context, use.location, effect), context, &use, (Code){0},
                             MAX(widths[0], widths[1]));
    Code codes[2] = {width_of(use_declaration(context, &use, ROLE_HOST)),
                     width_of(use_declaration(context, &use, ROLE_DEVICE))};
    Cause *cause = cause_in_expression(context, codes, &use, effect);
    if (!cause)
        cause = cause_in_uses(context, use.outer, true, effect);
    return propose_bound(cause, context, &use, codes[ROLE_HOST], MAX(widths[0], widths[1]));
}

/* `first` comes before the shifted member on the later side, and after it on the earlier. */
static Cause *explain_order(const Records *records, const Shift *shift, const Member *const first[2])
{
    const CauseContext *context = records->context;
    const Member *second = shift->members[shift->late];
    const Type *record = records->types[shift->late];
    const char *effect = intern_format("'%s' and '%s' change places", member_label(second), member_label(first[0]));
    if (first[0]->kind != MEMBER_FIELD || second->kind != MEMBER_FIELD) {
        if (has_virtual_bases(record))
            return cause_of_class_rule(records, CLASS_VIRTUAL_BASES);
        return cause_of_class_rule(records, CLASS_VIRTUAL_TABLE);
    }
    Cause *cause = cause_of_two_places(context, member_use(records, first).location, effect);
    if (!cause)
        cause = cause_of_two_places(context, member_use(records, shift->members).location, effect);
    if (!record->closure)
        return cause ? propose(cause, cause->location, "declare the members once, outside the #if") : NULL;
    if (!cause)
        cause = cause_new(CAUSE_CAPTURES, NULL, record->location,
                          intern_format("captures are laid out in the order of their first use, in which %s", effect));
    return propose(cause, cause->location, "name each capture in the lambda's brackets");
}

static Cause *explain_shift(const Records *records, Shift shift);

/* The member before the shifted one does not start later on the later side, but it reaches further. */
static Cause *explain_reach(const Records *records, const Shift *shift, const Member *const before[2])
{
    Role late = shift->late;
    if (has_whole_room(before[0], shift->bits[0]) && has_whole_room(before[1], shift->bits[1]) &&
        bits_of(before[late]) > bits_of(before[!late]))
        return explain_member_size(records, before);
    if (!type_is_record(before[0]->type) || !type_is_record(before[1]->type))
        return explain_overlap(records, shift);
    uint64_t ends[2] = {data_bits(before[0]->type), data_bits(before[1]->type)};
    if (ends[late] <= ends[!late] || before[late]->bit_offset + ends[late] <= shift->bits[!late])
        return explain_overlap(records, shift);
    Use use = member_use(records, before);
    Records inner = {records->context, .outer = &use};
    find_whole_classes(records->context, (const Type *[]){type_resolve(before[0]->type), type_resolve(before[1]->type)},
                       inner.types);
    if (!is_one_definition(records->context, inner.types) || inner.types[0]->location.system)
        return explain_member_size(records, before);
    return explain_shift(&inner, shift_of_end(&inner, ends[0], ends[1]));
}

/* An empty member or base that lies within the data of another. */
static bool takes_no_room(const Type *record, const Member *member)
{
    if (!member || !type_is_empty(member->type))
        return false;
    FOR_EACH_VALUE (const Member, other, record->members)
        if (other != member && other->bit_offset <= member->bit_offset && !type_is_empty(other->type) &&
            member->bit_offset < end_of(other, member->bit_offset))
            return true;
    return false;
}

static bool pushes(const Member *member, const Shift *shift)
{
    return member && end_of(member, shift->bits[shift->late]) > shift->bits[!shift->late];
}

/* An empty member that only the later side gives a byte is not to blame, if what stands before it pushes too. */
static void pass_empty_members(const Records *records, Shift *shift)
{
    Role late = shift->late;
    while (shift->before && type_is_empty(shift->before->type) &&
           takes_no_room(records->types[!late], member_partner(records, late, shift->before))) {
        const Member *earlier = last_before(records->types[late], shift->before, shift->before->bit_offset);
        if (!pushes(earlier, shift))
            return;
        shift->before = earlier;
        shift->end_before = end_of(earlier, shift->bits[late]);
    }
}

static Cause *explain_shift(const Records *records, Shift shift)
{
    for (;;) {
        Role late = shift.late;
        if (takes_no_room(records->types[!late], shift.members[!late]))
            return explain_empty_member(records, shift.members);
        pass_empty_members(records, &shift);
        if (!pushes(shift.before, &shift))
            return explain_padding(records, &shift);
        const Member *before[2];
        before[late] = shift.before;
        before[!late] = member_partner(records, late, shift.before);
        if (!before[!late])
            return explain_extra_member(records, late, shift.before);
        if (before[!late]->bit_offset == OFFSET_UNKNOWN)
            return NULL;
        if (shift.members[0] && before[!late]->bit_offset > shift.bits[!late] && !type_is_empty(shift.before->type))
            return explain_order(records, &shift, before);
        if (before[late]->bit_offset <= before[!late]->bit_offset)
            return explain_reach(records, &shift, before);
        shift = shift_of_member(records, before);
    }
}

static bool lie_apart(const Member *const members[2])
{
    return members[0]->bit_offset != members[1]->bit_offset && members[0]->bit_offset != OFFSET_UNKNOWN &&
           members[1]->bit_offset != OFFSET_UNKNOWN;
}

Cause *explain_record_layout(const Records *records)
{
    const Type *host = records->types[ROLE_HOST], *device = records->types[ROLE_DEVICE];
    if (!host->members && !device->members && MIN(host->size, device->size) == 0)
        return cause_of_class_rule(records, CLASS_EMPTY_STRUCT);
    if (host->size != device->size)
        return explain_shift(records, shift_of_end(records, 8 * host->size, 8 * device->size));
    FOR_EACH_VALUE (const Member, member, host->members) {
        const Member *members[2] = {member, member_partner(records, ROLE_HOST, member)};
        if (!members[1] || type_is_empty(member->type))
            continue;
        if (lie_apart(members))
            return explain_shift(records, shift_of_member(records, members));
        if (bits_of(members[0]) != bits_of(members[1]) ||
            types_differ((const Type *[]){members[0]->type, members[1]->type}, ASPECT_LAYOUT))
            return explain_member_size(records, members);
    }
    return NULL;
}

/* The member of this name, or the base or anonymous struct that has it. A virtual base is the whole record's. */
static const Member *holder_of(const Type *record, const char *name, bool whole)
{
    FOR_EACH_VALUE (const Member, member, record->members)
        if (member->name == name)
            return member;
    FOR_EACH_VALUE (const Member, member, record->members)
        if (!member->name && (whole || member->kind != MEMBER_VIRTUAL_BASE) && type_is_record(member->type) &&
            holder_of(type_resolve(member->type), name, false))
            return member;
    return NULL;
}

static bool moves_within(const Member *const holders[2], const char *path)
{
    Field fields[2];
    return type_find_field(holders[0]->type, path, &fields[0]) && type_find_field(holders[1]->type, path, &fields[1]) &&
           fields[0].bit_offset != fields[1].bit_offset;
}

static Cause *explain_path(const Records *records, const char *path, bool of_offset)
{
    size_t length = strcspn(path, ".[");
    const char *name = intern_span(path, length);
    const Member *holders[2] = {holder_of(records->types[0], name, true), holder_of(records->types[1], name, true)};
    Role role = holders[ROLE_HOST] ? ROLE_HOST : ROLE_DEVICE;
    if (!holders[role])
        return NULL;
    if (!holders[!role])
        holders[!role] = member_partner(records, role, holders[role]);
    if (!holders[!role])
        return explain_extra_member(records, role, holders[role]);
    const char *rest = holders[role]->name ? path + length + (path[length] == '.') : path;
    if (of_offset && lie_apart(holders) && !(*rest && moves_within(holders, rest)))
        return explain_shift(records, shift_of_member(records, holders));
    if (!*rest)
        return explain_member_size(records, holders);
    Use use = member_use(records, holders);
    return explain_member(records->context, (const Type *[]){holders[0]->type, holders[1]->type}, rest, of_offset,
                          &use);
}

Cause *explain_member(const CauseContext *context, const Type *const types[2], const char *path, bool of_offset,
                      const Use *outer)
{
    Records records = {context, .outer = outer};
    find_whole_classes(context, (const Type *[]){type_element(types[0]), type_element(types[1])}, records.types);
    Cause *cause = NULL;
    /* A library's members mean nothing to the user. */
    if (is_one_definition(context, records.types) && !records.types[0]->location.system)
        cause = explain_path(&records, text_capture(path, "\\A(?:\\[\\d*\\])*\\.?(.*)"), of_offset);
    return cause ? cause : explain_types(context, types[0], types[1], ASPECT_LAYOUT, outer);
}
