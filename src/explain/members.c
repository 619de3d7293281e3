/* Finds the member, attribute or pragma for which two layouts of one record differ. */
#include "explain/descent.h"

#define ALIGNMENT_WORDS "(?i)align|pack"
#define RECORD_FLAGS "^-(fpack-struct|m(no-)?ms-bitfields|malign-double|fms-layout|fclang-abi-compat|fabi-version)"

static const Member *member_like(const Type *record, const Member *wanted)
{
    unsigned skipped = 0;
    FOR_EACH_VALUE (const Member, member, record->members) {
        bool same = wanted->name
                        ? member->name == wanted->name
                        : !member->name && member->kind == wanted->kind &&
                              (wanted->kind == MEMBER_VTABLE || type_bare_name(type_resolve(member->type)) ==
                                                                    type_bare_name(type_resolve(wanted->type)));
        if (same && !wanted->name && wanted->kind == MEMBER_FIELD &&
            !location_same_line(type_resolve(member->type)->location, type_resolve(wanted->type)->location))
            skipped++;
        else if (same)
            return member;
    }
    FOR_EACH_VALUE (const Member, member, skipped == 1 ? record->members : NULL)
        if (!member->name && member->kind == MEMBER_FIELD)
            return member;
    return NULL;
}

static const char *member_label(const Member *member)
{
    return member->name                    ? member->name
           : member->kind == MEMBER_VTABLE ? "the virtual table"
                                           : type_spelling(member->type);
}

/* nvcc's debug information does not give members their own lines. */
static Location member_place(const CauseContext *context, const Type *record, const Member *member, Role role)
{
    Location place = member->location.file && member->location.line ? member->location : record->location;
    const Source *source =
        context->sides[role]->vague && member->name && !place.system ? source_get(record->location.file) : NULL;
    const Preprocessed *text = source ? context_text(context, role) : NULL;
    for (unsigned line = record->location.line; text && line <= source_line_count(source); line++)
        if (source_find_word(source, line, member->name) && preprocessed_kept(text, source->path, line, line))
            return (Location){source->path, line, 0, false};
    return place;
}

static Cause *explain_extra_member(const CauseContext *context, const Type *const records[2], Role role,
                                   const Member *member)
{
    const char *effect = intern_format(records[role]->closure ? "only %2$s captures '%1$s'" : "'%s' exists on %s only",
                                       member_label(member), context_side(context, role));
    Location place = member_place(context, records[role], member, role);
    const Branch *branch = NULL;
    Cause *cause = cause_of_presence(context, role, place, effect, &branch);
    if (records[role]->closure) {
        cause = cause ? cause
                      : cause_new("captures", NULL, place,
                                  intern_format("the compilers disagree on what the lambda captures: %s", effect));
        return propose(cause, records[role]->location, "name each capture in the lambda's brackets");
    }
    if (cause)
        return propose_unguarded_member(cause, branch, place, member_label(member));
    const Source *source = source_get(place.file);
    return source && member->kind != MEMBER_VTABLE
               ? cause_in_code(context, source_code_line(source, place.line), place, NULL, effect, NULL)
               : NULL;
}

static Cause *explain_packing(const CauseContext *context, const Type *const records[2])
{
    const char *name = type_spelling(records[0]);
    Location pragmas[2];
    unsigned values[2] = {0, 0};
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++) {
        if (!context_text(context, role))
            return NULL;
        values[role] = preprocessed_packing(context_text(context, role), records[role]->location, &pragmas[role]);
    }
    if (values[0] == values[1])
        return cause_of_flag(context, RECORD_FLAGS, records[0]->location,
                             intern_format("'%s' is laid out by other rules", name));
    Role packer = values[ROLE_HOST] && (!values[ROLE_DEVICE] || values[ROLE_HOST] < values[ROLE_DEVICE]) ? ROLE_HOST
                                                                                                         : ROLE_DEVICE;
    const char *effect =
        intern_format("'%s' is packed to %u on %s only", name, values[packer], context_side(context, packer));
    const Branch *branch = NULL;
    Cause *cause = cause_of_presence(context, packer, pragmas[packer], effect, &branch);
    const Source *source = source_get(pragmas[packer].file);
    if (!cause && source)
        cause =
            cause_in_code(context, source_code_line(source, pragmas[packer].line), pragmas[packer], NULL, effect, NULL);
    if (!cause)
        cause = cause_new("packing", NULL, pragmas[packer],
                          intern_format("this #pragma pack is in force for one side: %s", effect));
    cause->kind = g_str_equal(cause->kind, "flag") ? cause->kind : "packing";
    return propose_unguarded_packing(cause, branch, pragmas[packer]);
}

static uint64_t align_of(const Member *member)
{
    return MAX(member->declared_align, type_likely_align(member->type));
}

/* Whether the record is aligned beyond what its members need. */
static bool is_overaligned(const Type *record)
{
    uint64_t needed = 1;
    FOR_EACH_VALUE (const Member, member, record->members)
        needed = MAX(needed, align_of(member));
    return type_likely_align(record) > needed;
}

/* struct ALIGN(16) Name { ... } PACKED; */
static Cause *explain_attributes(const CauseContext *context, const Type *const records[2], const Use *use)
{
    Declaration head = record_head(records[0]->location);
    const char *effect = effect_on(context, type_spelling(records[0]), records,
                                   types_differ(records, ASPECT_ALIGNMENT) ? ASPECT_ALIGNMENT : ASPECT_LAYOUT),
               *macro = NULL;
    const char *code = intern_format("%s %s", declaration_text(&head, head.start, head.end), record_tail(&head));
    Cause *cause = cause_in_code(
        context, code, records[0]->location,
        is_overaligned(records[0]) || is_overaligned(records[1]) ? ALIGNMENT_WORDS : "(?i)pack", effect, &macro);
    if (cause && records[0]->declared_align != records[1]->declared_align)
        return propose_alignment(cause, context, records, own_use(use), macro);
    return cause ? propose(cause, records[0]->location, "give every side the same attribute")
                 : explain_packing(context, records);
}

static Use use_of(const CauseContext *context, const Type *const records[2], const Member *const members[2],
                  const Use *outer)
{
    Use use = {.name = members[0]->name, .member = members[0], .outer = outer};
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++)
        use.location[role] = member_place(context, records[role], members[role], role);
    return use;
}

static uint64_t bits_of(const Member *member)
{
    return member->bit_size ? member->bit_size : 8 * member->type->size;
}

static Cause *explain_member_size(const CauseContext *context, const Member *const members[2], const Use *use)
{
    if (!members[0]->bit_size && !members[1]->bit_size)
        return explain_types(context, members[0]->type, members[1]->type, ASPECT_LAYOUT, use);
    const char *effect = intern_format("the width of '%s' is %s", use->name,
                                       context_values(context, bits_of(members[0]), bits_of(members[1])));
    Cause *cause = location_same_line(use->location[0], use->location[1])
                       ? cause_in_uses(context, use, true, effect)
                       : cause_of_two_places(context, use->location, effect);
    return propose_bound(cause, use, MAX(bits_of(members[0]), bits_of(members[1])), true);
}

Cause *explain_member_alignment(const CauseContext *context, const Member *const members[2], const Use *use)
{
    const Type *types[2] = {members[0]->type, members[1]->type};
    if (types_differ(types, ASPECT_ALIGNMENT) && MAX(type_likely_align(types[0]), type_likely_align(types[1])) >=
                                                     MAX(members[0]->declared_align, members[1]->declared_align))
        return explain_types(context, types[0], types[1], ASPECT_ALIGNMENT, use);
    Declaration declaration = declaration_at(use->location[ROLE_HOST], use->name);
    const char *effect = intern_format("'%s' is aligned in two ways", member_label(members[0]));
    Cause *cause = location_same_line(use->location[0], use->location[1])
                       ? cause_in_code(context, declaration_text(&declaration, declaration.start, declaration.end),
                                       use->location[0], ALIGNMENT_WORDS, effect, NULL)
                       : cause_of_two_places(context, use->location, effect);
    Type aligned[2] = {{.align = align_of(members[0]), .location.system = true},
                       {.align = align_of(members[1]), .location.system = true}};
    return aligned[0].align == aligned[1].align
               ? cause
               : propose_alignment(cause, context, (const Type *[]){&aligned[0], &aligned[1]}, use, NULL);
}

Cause *explain_record_alignment(const CauseContext *context, const Type *const records[2], const Use *outer)
{
    Cause *cause = explain_attributes(context, records, outer);
    Role larger =
        type_likely_align(records[ROLE_HOST]) > type_likely_align(records[ROLE_DEVICE]) ? ROLE_HOST : ROLE_DEVICE;
    FOR_EACH_VALUE (const Member, member, records[larger]->members) {
        if (cause || align_of(member) < type_likely_align(records[larger]))
            continue;
        const Member *members[2];
        members[larger] = member;
        members[!larger] = member_like(records[!larger], member);
        if (!members[!larger])
            return explain_extra_member(context, records, larger, member);
        Use use = use_of(context, records, members, outer);
        cause = explain_member_alignment(context, members, &use);
    }
    return cause ? cause : cause_of_class_rule(context, records, type_member_count(records[ROLE_HOST]) + 1);
}

static bool takes_room(const Member *member)
{
    return member->name || !type_is_empty(member->type);
}

/* Whatever stands just before the host's member `moved` on either side, or last if there is no such member. */
static Cause *explain_predecessor(const CauseContext *context, const Type *const records[2], unsigned moved,
                                  const Use *outer)
{
    const Member *limit = type_member_at(records[ROLE_HOST], moved);
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++) {
        const Member *end = limit && role == ROLE_DEVICE ? member_like(records[role], limit) : limit;
        for (const Member *member = type_member_at(records[role], 0);
             member && member != end && member < type_member_at(records[role], 0) + type_member_count(records[role]);
             member++) {
            const Member *partner = member_like(records[!role], member);
            if (!partner && takes_room(member))
                return explain_extra_member(context, records, role, member);
            Location places[2] = {0};
            if (partner && role == ROLE_DEVICE && limit && partner > limit) {
                places[role] = member_place(context, records[role], member, role);
                places[!role] = member_place(context, records[!role], partner, !role);
                const char *effect =
                    intern_format("'%s' and '%s' change places", member_label(limit), member_label(member));
                Cause *cause = cause_of_two_places(context, places, effect);
                if (!cause && records[role]->closure)
                    cause = cause_new(
                        "captures", NULL, records[role]->location,
                        intern_format("captures are laid out in the order of their first use, in which %s", effect));
                return propose(cause, cause ? cause->location : places[0],
                               records[role]->closure ? "name each capture in the lambda's brackets"
                                                      : "declare the members once, outside the #if");
            }
        }
    }
    for (unsigned i = MIN(moved, type_member_count(records[ROLE_HOST])); i-- > 0;) {
        const Member *members[2] = {type_member_at(records[ROLE_HOST], i),
                                    member_like(records[ROLE_DEVICE], type_member_at(records[ROLE_HOST], i))};
        Use use = members[1] ? use_of(context, records, members, outer) : (Use){0};
        if (members[1] && bits_of(members[0]) != bits_of(members[1]))
            return explain_member_size(context, members, &use);
        if (records[ROLE_HOST]->kind != TYPE_UNION && takes_room(members[0]))
            break;
    }
    return NULL;
}

Cause *explain_record_layout(const CauseContext *context, const Type *const records[2], const Use *outer)
{
    const Member *members[2] = {NULL, NULL};
    unsigned moved = 0;
    for (; (members[0] = type_member_at(records[0], moved)); moved++) {
        members[1] = member_like(records[1], members[0]);
        if (members[1] && members[0]->bit_offset != members[1]->bit_offset && !type_is_empty(members[0]->type))
            break;
    }
    Cause *cause = explain_predecessor(context, records, moved, outer);
    if (!cause && (members[0] || records[0]->size != records[1]->size))
        cause = members[0] && records[0]->declared_align != records[1]->declared_align
                    ? explain_packing(context, records)
                    : explain_attributes(context, records, outer);
    if (!cause && members[0]) {
        Use use = use_of(context, records, members, outer);
        cause = explain_member_alignment(context, members, &use);
    } else if (!cause && records[0]->size != records[1]->size && types_differ(records, ASPECT_ALIGNMENT)) {
        cause = explain_record_alignment(context, records, outer);
    }
    /* Nothing moves here: the difference lies inside a member, or in the padding after one. */
    for (unsigned i = 0; !cause && i < moved; i++) {
        const Member *inner[2] = {type_member_at(records[0], i),
                                  member_like(records[1], type_member_at(records[0], i))};
        bool decides = inner[1] && (bits_of(inner[0]) != bits_of(inner[1]) ||
                                    (!members[0] && records[0]->size == records[1]->size &&
                                     types_differ((const Type *[]){inner[0]->type, inner[1]->type}, ASPECT_LAYOUT)));
        Use use = decides ? use_of(context, records, inner, outer) : (Use){0};
        if (decides && !members[0])
            cause = explain_member_size(context, inner, &use);
    }
    return cause ? cause : cause_of_class_rule(context, records, moved);
}

Cause *explain_member(const CauseContext *context, const Type *host, const Type *device, const char *path,
                      const Use *outer)
{
    const char *first = intern_span(path, strcspn(path, ".[")), *rest = text_capture(path, "^[^.]*\\.(.+)");
    const Type *whole[2] = {type_element(host), type_element(device)};
    Field fields[2];
    bool has[2] = {type_find_field(whole[0], first, &fields[0]), type_find_field(whole[1], first, &fields[1])};
    Role role = has[ROLE_HOST] ? ROLE_HOST : ROLE_DEVICE;
    Cause *extra = is_one_definition(whole) && has[0] != has[1]
                       ? explain_extra_member(context, (const Type *[]){fields[role].owner, fields[role].owner}, role,
                                              fields[role].member)
                       : NULL;
    if (extra)
        return extra;
    if (!is_one_definition(whole) || !has[0] || !has[1])
        return explain_types(context, host, device, ASPECT_LAYOUT, outer);
    const Member *members[2] = {fields[0].member, fields[1].member};
    const Type *owners[2] = {fields[0].owner, fields[1].owner};
    Use use = use_of(context, owners, members, outer);
    Cause *cause = rest ? explain_member(context, members[0]->type, members[1]->type, rest, &use)
                        : explain_member_size(context, members, &use);
    return cause ? cause : unknown_cause(host, outer);
}
