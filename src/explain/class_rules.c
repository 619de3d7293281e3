/* Records whose members are the same on both sides, and which the compilers still place differently. */
#include "explain/cause_context.h"

static Cause *rule(const Type *record, const char *key, const char *message, const char *help)
{
    return propose(cause_new("class-rule", key, record->location, message), record->location, help);
}

static bool is_base(const Member *member)
{
    return member && (member->kind == MEMBER_BASE || member->kind == MEMBER_VIRTUAL_BASE);
}

/* The side on which the next member lies within the size of this one, if just one does so. */
static int side_that_overlaps(const Type *const records[2], unsigned index)
{
    bool overlaps[2];
    for (Role role = ROLE_HOST; role <= ROLE_DEVICE; role++) {
        const Member *member = type_member_at(records[role], index), *next = type_member_at(records[role], index + 1);
        overlaps[role] = member && next && next->bit_offset < member->bit_offset + 8 * member->type->size;
    }
    return overlaps[0] == overlaps[1] ? -1 : overlaps[ROLE_DEVICE];
}

static Cause *bit_field_rule(const CauseContext *context, const Type *record)
{
    return rule(record, "bit-field units",
                intern_format("%s and %s divide the bit-fields of '%s' into storage units by different rules",
                              context->sides[ROLE_HOST]->name, context->sides[ROLE_DEVICE]->name,
                              type_spelling(record)),
                "declare neighbouring bit-fields with one type, and let none cross a unit of it");
}

static bool holds_record(const Type *record)
{
    FOR_EACH_VALUE (const Member, member, record->members)
        if (type_is_record(type_element(member->type)) && !type_is_empty(member->type))
            return true;
    return false;
}

/* With the same members, and no base, only packing or a bit-field can part the sides. If it has just one, it is that.
 */
static Cause *rule_by_elimination(const CauseContext *context, const Type *record)
{
    const char *host = context->sides[ROLE_HOST]->name, *device = context->sides[ROLE_DEVICE]->name;
    Declaration head = record_head(record->location);
    const Preprocessed *text = head.source ? context_text(context, ROLE_HOST) : NULL;
    if (!text || is_base(type_member_at(record, 0)))
        return NULL;
    Location pragma;
    bool packed = preprocessed_packing(text, record->location, &pragma) ||
                  strstr(declaration_text(&head, head.start, head.end), "packed") ||
                  strstr(record_tail(&head), "packed");
    bool has_bit_fields = text_matches(declaration_text(&head, head.end, record_end(&head)), "[^:]:\\s*\\d+\\s*;");
    if (has_bit_fields && !(packed && holds_record(record)))
        return bit_field_rule(context, record);
    if (!packed || has_bit_fields || !holds_record(record))
        return NULL;
    return rule(record, "packed members",
                intern_format("%s and %s disagree on whether packing applies to the structs that '%s' holds", host,
                              device, type_spelling(record)),
                "pack the inner structs too, or hold only scalars in a packed struct");
}

Cause *cause_of_class_rule(const CauseContext *context, const Type *const records[2], unsigned moved)
{
    const Type *record = records[ROLE_HOST];
    const char *host = context->sides[ROLE_HOST]->name, *device = context->sides[ROLE_DEVICE]->name,
               *name = type_spelling(record);
    const Member *member = type_member_at(record, moved), *before = moved ? type_member_at(record, moved - 1) : NULL;
    if (!record->members && !records[ROLE_DEVICE]->members && MIN(record->size, records[ROLE_DEVICE]->size) == 0)
        return rule(record, "empty struct", "an empty struct takes no space in C, and one byte in C++",
                    "give it a member, such as 'char unused;'");
    g_autoptr(GPtrArray) virtual_bases = g_ptr_array_new();
    type_virtual_bases(record, virtual_bases);
    if (virtual_bases->len)
        return rule(record, "virtual bases",
                    intern_format("%s and %s place the virtual bases of '%s' by different rules", host, device, name),
                    "share a struct with no virtual base");
    if ((member && member->bit_size) || (before && before->bit_size))
        return bit_field_rule(context, record);
    if (before && type_is_empty(before->type))
        return is_base(before)
                   ? rule(record, "empty bases",
                          intern_format("%s and %s disagree on the space that the empty bases of '%s' take", host,
                                        device, name),
                          "derive from one empty base at most; for Microsoft's compiler, __declspec(empty_bases) does "
                          "too")
                   : rule(record, "empty members",
                          intern_format("%s and %s disagree on the space that the empty members of '%s' take", host,
                                        device, name),
                          "remove [[no_unique_address]], or the empty member");
    int reuser = before && member && (is_base(before) || type_is_record(before->type))
                     ? side_that_overlaps(records, moved - 1)
                     : -1;
    if (reuser >= 0)
        return rule(record, "tail padding",
                    intern_format("%s puts '%s' in the tail padding of '%s', and %s does not",
                                  context->sides[reuser]->name,
                                  member->name ? member->name : type_spelling(member->type),
                                  type_spelling(before->type), context->sides[!reuser]->name),
                    intern_format("fill the end of '%s' with a padding member, or hold it as a plain member",
                                  type_spelling(before->type)));
    return rule_by_elimination(context, record);
}
