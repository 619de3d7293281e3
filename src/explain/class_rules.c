/* Records whose members are the same on both sides, and which the compilers still place differently. */
#include "explain/descent.h"

/* Each message follows the names of the two sides, and takes that of the record. */
static const struct {
    const char *message, *help;
} class_rules[] = {
    [CLASS_BIT_FIELDS] = {"divide the bit-fields of '%s' into storage units by different rules",
                          "declare neighbouring bit-fields with one type, and let none cross a unit of it"},
    [CLASS_EMPTY_STRUCT] = {"disagree on the size of '%s': an empty struct takes no space in C, and one byte in C++",
                            "give it a member, such as 'char unused;'"},
    [CLASS_EMPTY_BASES] = {"disagree on the space that the empty bases of '%s' take",
                           "derive from one empty base at most; for Microsoft's compiler, __declspec(empty_bases) "
                           "does too"},
    [CLASS_EMPTY_MEMBERS] = {"disagree on the space that the empty members of '%s' take",
                             "remove [[no_unique_address]], or the empty member"},
    [CLASS_VIRTUAL_BASES] = {"place the virtual bases of '%s' by different rules",
                             "share a struct with no virtual base"},
    [CLASS_VIRTUAL_TABLE] = {"lay out '%s' by different rules, as it has virtual functions",
                             "share a struct with no virtual function"},
    [CLASS_PACKED_BASES] = {"disagree on whether the packing of '%s' applies to its bases",
                            "pack the bases too, or hold them as members"},
    [CLASS_PACKED_ALIGNMENT] = {"disagree on whether the packing of '%s' overrides an explicit alignment in it",
                                "remove the packing, or the explicit alignment"},
    [CLASS_PACKED_MEMBERS] = {"disagree on whether packing applies to the structs that '%s' holds",
                              "pack the inner structs too, or hold only scalars in a packed struct"},
};

static Cause *cause_of_rules_flag(const Records *records, const char *expression)
{
    return cause_of_flag(records->context, expression, records->types[ROLE_HOST]->location,
                         intern_format("'%s' is laid out by other rules", records_name(records)));
}

Cause *cause_of_class_rule(const Records *records, ClassRule rule)
{
    Cause *cause =
        cause_of_rules_flag(records, rule == CLASS_BIT_FIELDS ? "\\A-m(no-)?ms-bitfields"
                                                              : "\\A-f(ms-layout|clang-abi-compat|abi-version)");
    if (cause)
        return cause;
    g_autoptr(GString) message = g_string_new(class_rules[rule].message);
    g_string_replace(message, "%s", records_name(records), 1);
    Location place = records->types[ROLE_HOST]->location;
    cause = cause_new(CAUSE_CLASS_RULE, intern_format("%d", rule), place,
                      intern_format("%s and %s %s", context_side(records->context, ROLE_HOST),
                                    context_side(records->context, ROLE_DEVICE), message->str));
    return propose(cause, place, class_rules[rule].help);
}

bool has_virtual_bases(const Type *record)
{
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    type_virtual_bases(type_resolve(record), bases);
    return bases->len > 0;
}

static bool has_virtual_table(const Type *record)
{
    FOR_EACH_VALUE (const Member, member, type_resolve(record)->members)
        if (member->kind == MEMBER_VTABLE || (member_is_base(member) && has_virtual_table(member->type)))
            return true;
    return false;
}

static bool has_empty_base(const Type *record)
{
    FOR_EACH_VALUE (const Member, member, type_resolve(record)->members)
        if (member_is_base(member) && (type_is_empty(member->type) || has_empty_base(member->type)))
            return true;
    return false;
}

static Code body_of(const Records *records, Role role)
{
    return record_text(context_text(records->context, role), records->types[role]).body;
}

/* The colon of "unsigned : 0;", which no debug information shows; or NULL. */
static const Token *find_unnamed_bit_field(Code code)
{
    for (const Token *token = code.start; token != code.end; token++) {
        if (token_is(*token, "{"))
            token = MIN(code_inside(code, token).end, code.end - 1);
        else if (token_is(*token, ":") && token > code.start &&
                 text_matches(token_text(token[-1]), "\\A((un)?signed|char|short|int|long|bool|\\w+_t)\\z"))
            return token;
    }
    return NULL;
}

bool has_unnamed_bit_field(const Records *records)
{
    return find_unnamed_bit_field(body_of(records, ROLE_HOST)) || find_unnamed_bit_field(body_of(records, ROLE_DEVICE));
}

/* The name of a member among the declarations of a record, or of the first member of an anonymous one; or NULL. */
static const Token *find_member(Code body, const Member *member)
{
    while (member && member->kind == MEMBER_FIELD && !member->name)
        member = type_member_at(type_resolve(member->type), 0);
    return member && member->name ? code_find(body, member->name) : NULL;
}

/* What the later side declares between the shifted member and the one before it. */
static Cause *explain_unnamed_bit_field(const Records *records, const Shift *shift)
{
    Role late = shift->late;
    Code bodies[2] = {body_of(records, ROLE_HOST), body_of(records, ROLE_DEVICE)}, between = bodies[late];
    const Token *from = find_member(between, shift->before), *to = find_member(between, shift->members[late]);
    if (member_is_base(shift->members[late]) || (from && to && from > to))
        return NULL;
    if (records->types[late]->kind != TYPE_UNION)
        between = code_between(between, from ? from : between.start, to ? to : between.end);
    const Token *colon = find_unnamed_bit_field(between);
    if (!colon)
        return NULL;
    const char *effect = intern_format("'%s' has an unnamed bit-field on %s only", records_name(records),
                                       context_side(records->context, late));
    Cause *cause = cause_of_token(records->context, bodies, late, colon, effect);
    if (!cause)
        return cause_of_class_rule(records, CLASS_BIT_FIELDS);
    return propose(cause, code_place(between, colon), "declare the same bit-fields on every side");
}

Cause *explain_empty_member(const Records *records, const Member *const members[2])
{
    const CauseContext *context = records->context;
    if (members[0]->kind == MEMBER_VIRTUAL_BASE)
        return cause_of_class_rule(records, CLASS_VIRTUAL_BASES);
    if (members[0]->kind == MEMBER_BASE)
        return cause_of_class_rule(records, CLASS_EMPTY_BASES);
    Use use = member_use(records, members);
    Code codes[2] = {use_declaration(context, &use, ROLE_HOST).whole,
                     use_declaration(context, &use, ROLE_DEVICE).whole};
    const char *effect = intern_format("'%s' takes no space on one side only", member_label(members[0]));
    Cause *cause = cause_in_attribute(context, codes, WORD_NO_UNIQUE_ADDRESS, &use, effect, NULL);
    if (!cause)
        return cause_of_class_rule(records, CLASS_EMPTY_MEMBERS);
    return propose(cause, own_place(&use), class_rules[CLASS_EMPTY_MEMBERS].help);
}

/* Only a class that is more than a C struct lends its tail padding, and one constructor makes it so. */
static Cause *explain_lone_constructor(const Records *base, Role role, const char *effect)
{
    Code bodies[2] = {body_of(base, ROLE_HOST), body_of(base, ROLE_DEVICE)}, body = bodies[role];
    const char *name = type_bare_name(base->types[role]);
    const Token *first = NULL;
    for (const Token *token = body.start; name && token != body.end; token++) {
        if (token_is(*token, "{"))
            token = MIN(code_inside(body, token).end, body.end - 1);
        if (!token_is(*token, name) || !code_has_at(body, token + 1, "("))
            continue;
        if (code_shares(bodies[!role], token))
            return NULL;
        first = first ? first : token;
    }
    if (!first)
        return NULL;
    effect = intern_format("'%s' has a constructor or destructor on %s only, and %s", name,
                           context_side(base->context, role), effect);
    return cause_of_token(base->context, bodies, role, first, effect);
}

static Cause *explain_tail_padding(const Records *records, const Shift *shift, const Member *const before[2])
{
    const CauseContext *context = records->context;
    Role reuser = !shift->late;
    const char *base = type_spelling(before[ROLE_HOST]->type), *side = context_side(context, reuser);
    const char *effect =
        intern_format("%s leaves out the tail padding of '%s' in '%s'", side, base, records_name(records));
    if (shift->members[0])
        effect = intern_format("%s puts '%s' in the tail padding of '%s'", side, member_label(shift->members[0]), base);
    Records inner = {context, {type_resolve(before[0]->type), type_resolve(before[1]->type)}, records->outer};
    Location place = records->types[ROLE_HOST]->location;
    Cause *cause = explain_lone_constructor(&inner, reuser, effect);
    if (!cause)
        cause = cause_new(CAUSE_CLASS_RULE, "tail padding", place,
                          intern_format("%s, and %s does not", effect, context_side(context, !reuser)));
    return propose(cause, place,
                   intern_format("fill the end of '%s' with a padding member, or hold it as a plain member", base));
}

Cause *explain_overlap(const Records *records, const Shift *shift)
{
    const Member *before[2];
    before[shift->late] = shift->before;
    before[!shift->late] = member_partner(records, shift->late, shift->before);
    if (type_is_empty(shift->before->type))
        return explain_empty_member(records, before);
    /* Microsoft's layout has a pointer for them, which its debug information hides. */
    if (member_is_base(shift->before) && has_virtual_bases(shift->before->type) &&
        shift->end_before > shift->bits[!shift->late])
        return cause_of_class_rule(records, CLASS_VIRTUAL_BASES);
    if (type_is_record(before[0]->type) && type_is_record(before[1]->type))
        return explain_tail_padding(records, shift, before);
    return NULL;
}

/* Microsoft's layout gives a bit-field the whole of its type, even at the end of a base. */
static bool ends_in_bit_field(const Member *member)
{
    if (!member_is_base(member))
        return member && member->bit_size;
    const Type *base = type_resolve(member->type);
    return ends_in_bit_field(type_member_at(base, type_member_count(base) - 1));
}

/* Microsoft's layout gives such a union the size of the bit-field's type, and not its alignment. */
static bool is_union_of_bit_field(const Type *type)
{
    FOR_EACH_VALUE (const Member, view, type->members)
        if (type->kind == TYPE_UNION && view->bit_size)
            return true;
    return false;
}

Cause *explain_unasked_padding(const Records *records, const Shift *shift)
{
    const Type *record = records->types[shift->late];
    const Member *member = shift->members[shift->late], *before = shift->before;
    Cause *cause = explain_unnamed_bit_field(records, shift);
    if (cause)
        return cause;
    if (before && before->kind == MEMBER_VTABLE && !has_virtual_bases(record))
        return cause_of_class_rule(records, CLASS_VIRTUAL_TABLE);
    /* The size of a base includes its virtual bases, and so hides that its own part is rounded up, to a pointer's size.
     */
    if (before && member_is_base(before) && has_virtual_bases(before->type) &&
        member_partner(records, shift->late, before) && shift->bits[!shift->late] < round_up(shift->end_before, 64) &&
        round_up(shift->end_before, 64) <= shift->bits[shift->late])
        return explain_overlap(records, shift);
    bool among_fields = before && before->kind == MEMBER_FIELD && member && member->kind == MEMBER_FIELD;
    if (has_virtual_bases(record) && !among_fields)
        return cause_of_class_rule(records, CLASS_VIRTUAL_BASES);
    if ((member && member->bit_size) || ends_in_bit_field(before))
        return cause_of_class_rule(records, CLASS_BIT_FIELDS);
    if (is_union_of_bit_field(record) || (member && !member->name && is_union_of_bit_field(type_resolve(member->type))))
        return cause_of_class_rule(records, CLASS_BIT_FIELDS);
    if (member && type_is_empty(member->type))
        return explain_empty_member(records, shift->members);
    if (!among_fields && has_empty_base(record))
        return cause_of_class_rule(records, CLASS_EMPTY_BASES);
    if (!among_fields && has_virtual_table(record))
        return cause_of_class_rule(records, CLASS_VIRTUAL_TABLE);
    return NULL;
}
