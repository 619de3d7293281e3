/* Why a record or a member has two alignments: its type, an attribute, or packing. */
#include "explain/descent.h"

static uint64_t align_of(const Member *member)
{
    return MAX(member->declared_align, type_likely_align(member->type));
}

/* How one side packs a member of a record. */
typedef struct {
    unsigned pragma; /* the value of the #pragma pack, or 0 */
    Location pragma_place;
    Code places[3]; /* where an attribute may stand: the record's head, its tail, and the member's declaration */
    bool attribute;
} PackedBy;

static PackedBy packed_by(const Records *records, Role role, const Member *const members[2])
{
    const Preprocessed *text = context_text(records->context, role);
    if (!text)
        return (PackedBy){0};
    RecordText record = record_text(text, records->types[role]);
    PackedBy packed = {.places = {record.head, record.tail}};
    packed.pragma = preprocessed_packing(text, records->types[role]->location, &packed.pragma_place);
    if (members[0] && members[0]->name) {
        Use use = member_use(records, members);
        packed.places[2] = use_declaration(records->context, &use, role).whole;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(packed.places); i++)
        packed.attribute |= code_says(records->context, role, packed.places[i], WORD_PACKED);
    return packed;
}

/* What is left of a member's alignment. The attribute spares bases and explicit alignments, and the pragma does not. */
static uint64_t packed_align(const PackedBy *packed, const Member *member)
{
    uint64_t align = align_of(member);
    if (packed->attribute && !member_is_base(member))
        align = MAX(member->declared_align, 1);
    return packed->pragma ? MIN(align, packed->pragma) : align;
}

static Cause *explain_pragma(const Records *records, const PackedBy *packed, Role packer)
{
    const CauseContext *context = records->context;
    Location place = packed->pragma_place;
    const char *effect = intern_format("'%s' is packed to %u on %s only", records_name(records), packed->pragma,
                                       context_side(context, packer));
    const Branch *branch = NULL;
    Cause *cause = cause_of_presence(context, packer, place, effect, &branch);
    const Source *source = source_get(place.file);
    if (!cause && source)
        cause = cause_in_code(context, source_code_line(source, place.line), place, effect);
    if (!cause)
        cause = cause_new(CAUSE_PACKING, NULL, place,
                          intern_format("this #pragma pack is in force for one side: %s", effect));
    if (cause->kind != CAUSE_FLAG)
        cause->kind = CAUSE_PACKING;
    return place.system ? cause : propose_unguarded_packing(cause, branch, place);
}

/* The side `packer` gives a member less than its alignment. The members are NULL if it is not known which. */
static Cause *explain_packing(const Records *records, const Member *const members[2], Role packer)
{
    const CauseContext *context = records->context;
    PackedBy packed[2] = {packed_by(records, ROLE_HOST, members), packed_by(records, ROLE_DEVICE, members)};
    if (packed[packer].pragma && (!packed[!packer].pragma || packed[packer].pragma < packed[!packer].pragma))
        return explain_pragma(records, &packed[packer], packer);
    const char *effect =
        intern_format("'%s' is packed on %s only", records_name(records), context_side(context, packer));
    Location place = records->types[packer]->location;
    for (size_t i = 0; i < G_N_ELEMENTS(packed->places) && packed[packer].attribute && !packed[!packer].attribute;
         i++) {
        Code codes[2] = {packed[0].places[i], packed[1].places[i]};
        Cause *cause = cause_in_attribute(context, codes, WORD_PACKED, records->outer, effect, NULL);
        if (cause)
            return propose(cause, place, "pack it on every side, or on none");
    }
    return cause_of_flag(context, "\\A-fpack-struct", place, effect);
}

/* Whether a type, or the member that it has its alignment from, asks for that in so many words. */
static bool asks_for_alignment(const Type *type)
{
    if (type->declared_align || type->kind == TYPE_VECTOR)
        return true;
    if (type->kind == TYPE_TYPEDEF || type->kind == TYPE_ARRAY)
        return asks_for_alignment(type->target);
    uint64_t align = type_likely_align(type);
    FOR_EACH_VALUE (const Member, member, type->members)
        if (align_of(member) == align)
            return member->declared_align || asks_for_alignment(member->type);
    return false;
}

/* nvcc's debug information leaves that out, and g++'s does under a #pragma pack. */
static bool is_declared_aligned(const Records *records, Role role, const Member *member)
{
    Use use = member_use(records, (const Member *[]){member, member});
    return member->name &&
           code_says(records->context, role, use_declaration(records->context, &use, role).whole, WORD_ALIGNED);
}

/* Both sides pack the record alike, and one of them spares this member. */
static Cause *explain_spared_member(const Records *records, const Member *const members[2], Role sparer)
{
    PackedBy packed = packed_by(records, sparer, members);
    const Member *member = members[sparer];
    if (!packed.pragma && !packed.attribute)
        return NULL;
    bool beyond_pragma = packed.pragma && align_of(member) > packed.pragma;
    if (member_is_base(member) && packed.attribute && !beyond_pragma)
        return cause_of_class_rule(records, CLASS_PACKED_BASES);
    if (is_declared_aligned(records, sparer, member) || asks_for_alignment(members[0]->type) ||
        asks_for_alignment(members[1]->type))
        return cause_of_class_rule(records, CLASS_PACKED_ALIGNMENT);
    if (member_is_base(member))
        return cause_of_class_rule(records, CLASS_PACKED_BASES);
    return type_is_record(type_element(member->type)) ? cause_of_class_rule(records, CLASS_PACKED_MEMBERS) : NULL;
}

/* The attributes of a member or a typedef. */
static Cause *explain_declared_alignment(const CauseContext *context, const Use *use, const uint64_t aligns[2])
{
    const char *effect = aligns[0] == aligns[1] ? intern_format("'%s' is aligned in two ways", use->name)
                                                : intern_format("'%s' is aligned to %s", use->name,
                                                                context_values(context, aligns[0], aligns[1]));
    Code codes[2] = {use_declaration(context, use, ROLE_HOST).whole, use_declaration(context, use, ROLE_DEVICE).whole};
    if (!code_says(context, ROLE_HOST, codes[0], WORD_ALIGNED) &&
        !code_says(context, ROLE_DEVICE, codes[1], WORD_ALIGNED))
        return NULL;
    Culprit culprit = {0};
    Cause *cause = cause_in_attribute(context, codes, WORD_ALIGNED, use, effect, &culprit);
    if (!cause && use->owner && strchr(type_spelling(use->owner), '<'))
        cause = cause_in_uses(context, use->outer, true, effect);
    if (aligns[0] == aligns[1])
        return cause;
    return propose_member_alignment(cause, context, use, MAX(aligns[0], aligns[1]), &culprit);
}

Cause *explain_typedef_alignment(const CauseContext *context, const Type *const typedefs[2], const Use *use)
{
    return explain_declared_alignment(context, use,
                                      (uint64_t[]){type_likely_align(typedefs[0]), type_likely_align(typedefs[1])});
}

/* The side `larger` aligns the member to more than `allowed`, and the other does not. */
static Cause *explain_member_alignment(const Records *records, const Member *const members[2], Role larger,
                                       uint64_t allowed)
{
    const CauseContext *context = records->context;
    const Type *types[2];
    find_whole_classes(context, (const Type *[]){members[0]->type, members[1]->type}, types);
    Use use = member_use(records, members);
    bool asks_as_much = MAX(members[!larger]->declared_align, type_likely_align(types[!larger])) > allowed;
    if (!asks_as_much && type_likely_align(types[larger]) > allowed)
        return explain_types(context, types[0], types[1], ASPECT_ALIGNMENT, &use);
    Cause *cause = NULL;
    if (!asks_as_much && use.name)
        cause = explain_declared_alignment(context, &use, (uint64_t[]){align_of(members[0]), align_of(members[1])});
    if (!cause)
        cause = explain_packing(records, members, !larger);
    if (!cause && !members[0]->bit_size)
        cause = explain_spared_member(records, members, larger);
    if (cause || members[0]->bit_size || type_likely_align(types[larger]) <= allowed)
        return cause;
    /* Debug information has no alignments for scalars, and 32-bit x86 aligns a double to 4. */
    const Type *elements[2] = {type_element(types[0]), type_element(types[1])};
    if (elements[0]->kind == TYPE_SCALAR && elements[1]->kind == TYPE_SCALAR)
        return explain_scalars(context, types, ASPECT_ALIGNMENT, &use);
    return NULL;
}

/* struct ALIGN(16) Name { ... } ALIGN(16); */
static Cause *explain_record_attribute(const Records *records)
{
    const CauseContext *context = records->context;
    const char *effect = effect_on(context, records_name(records), records->types, ASPECT_ALIGNMENT);
    RecordText host = record_text(context_text(context, ROLE_HOST), records->types[ROLE_HOST]);
    RecordText device = record_text(context_text(context, ROLE_DEVICE), records->types[ROLE_DEVICE]);
    Use use = {{records->types[0]->location, records->types[1]->location},
               .owner = records->types[ROLE_HOST],
               .outer = records->outer};
    Culprit culprit = {0};
    Cause *cause = cause_in_attribute(context, (Code[]){host.head, device.head}, WORD_ALIGNED, &use, effect, &culprit);
    if (!cause)
        cause = cause_in_attribute(context, (Code[]){host.tail, device.tail}, WORD_ALIGNED, &use, effect, &culprit);
    if (!cause && records->types[0]->name != records->types[1]->name &&
        code_says(context, ROLE_HOST, host.head, WORD_ALIGNED))
        cause = cause_in_uses(context, records->outer, true, effect);
    return propose_alignment(cause, context, records->types, own_use(records->outer), &culprit);
}

/* Of the members that ask for more than `allowed`, the first of those that ask most. */
static const Member *most_aligned(const Records *records, Role role, uint64_t allowed, bool as_packed)
{
    PackedBy packed = as_packed ? packed_by(records, role, (const Member *[]){NULL, NULL}) : (PackedBy){0};
    const Member *most = NULL;
    FOR_EACH_VALUE (const Member, member, records->types[role]->members) {
        if (packed_align(&packed, member) > allowed) {
            most = member;
            allowed = packed_align(&packed, member);
        }
    }
    return most;
}

static Cause *explain_through_member(const Records *records, Role larger, const Member *member)
{
    if (!member)
        return NULL;
    const Member *members[2];
    members[larger] = member;
    members[!larger] = member_partner(records, larger, member);
    if (!members[!larger])
        return explain_extra_member(records, larger, member);
    Cause *cause = explain_member_alignment(records, members, larger, type_likely_align(records->types[!larger]));
    return cause || !member->bit_size ? cause : cause_of_class_rule(records, CLASS_BIT_FIELDS);
}

/* Whether a member may give the record its alignment, though nvcc's debug information does not show that. */
static bool hides_alignment(const Records *records, Role role, const Member *member)
{
    const Member *partner = member_partner(records, role, member);
    if (!member_is_base(member) || !partner)
        return is_declared_aligned(records, role, member);
    const Type *bases[2], *whole[2];
    bases[role] = member->type;
    bases[!role] = partner->type;
    find_whole_classes(records->context, bases, whole);
    return type_likely_align(whole[role]) >= type_likely_align(records->types[role]);
}

Cause *explain_record_alignment(const Records *records)
{
    uint64_t aligns[2] = {type_likely_align(records->types[0]), type_likely_align(records->types[1])};
    Role larger = aligns[ROLE_HOST] > aligns[ROLE_DEVICE] ? ROLE_HOST : ROLE_DEVICE;
    const Member *decisive = most_aligned(records, larger, aligns[larger] - 1, true);
    Cause *cause = explain_through_member(records, larger, decisive);
    if (!cause)
        cause = explain_record_attribute(records);
    /* Packing may have spared a member. */
    if (!cause && !decisive)
        cause = explain_through_member(records, larger, most_aligned(records, larger, aligns[larger] - 1, false));
    FOR_EACH_VALUE (const Member, member, records->types[larger]->members)
        if (!cause && records->context->sides[larger]->vague && hides_alignment(records, larger, member))
            cause = explain_through_member(records, larger, member);
    if (!cause && has_unnamed_bit_field(records))
        cause = cause_of_class_rule(records, CLASS_BIT_FIELDS);
    if (!cause && has_virtual_bases(records->types[larger]))
        cause = cause_of_class_rule(records, CLASS_VIRTUAL_BASES);
    return cause;
}

/* The largest alignment that a place has. */
static uint64_t align_at(uint64_t bit)
{
    return bit ? MAX((bit & -bit) / 8, 1) : UINT64_MAX;
}

Cause *explain_padding(const Records *records, const Shift *shift)
{
    Role late = shift->late;
    const Member *member = shift->members[late];
    uint64_t allowed = align_at(shift->bits[!late]);
    Cause *cause = NULL;
    if (!member) {
        if (type_likely_align(records->types[late]) > allowed && types_differ(records->types, ASPECT_ALIGNMENT))
            cause = explain_record_alignment(records);
    } else if (member->bit_size) {
        cause = explain_packing(records, shift->members, !late);
    } else if (align_at(shift->bits[late]) > allowed &&
               (align_of(member) > allowed || records->context->sides[late]->vague)) {
        cause = explain_member_alignment(records, shift->members, late, allowed);
    }
    return cause ? cause : explain_unasked_padding(records, shift);
}
