#include "compare/block_members.h"

static bool is_group(const Field *field, const Type *shader)
{
    const Type *type = type_resolve(field->member->type);
    if (type->kind != TYPE_STRUCT || block_host_array(type) || block_type_has_member(shader, field->name))
        return false;
    /* The x and y of a vector class are not the shader's x and y. */
    FOR_EACH_VALUE (const Member, member, type->members)
        if (block_type_has_member(shader, member->name) && strlen(member->name) > 1)
            return true;
    return false;
}

GArray *block_host_fields(const Type *host, const Type *shader)
{
    g_autoptr(GArray) own = type_fields(host, NULL);
    GArray *fields = g_array_new(false, false, sizeof(Field));
    FOR_EACH_VALUE (const Field, field, own) {
        if (!is_group(field, shader)) {
            g_array_append_val(fields, *field);
            continue;
        }
        g_autoptr(GArray) inner = type_fields(field->member->type, NULL);
        FOR_EACH_VALUE (Field, part, inner)
            part->bit_offset += field->bit_offset;
        g_array_append_vals(fields, inner->data, inner->len);
    }
    return fields;
}

static const Field *partner_in_order(const GArray *fields, const Type *shader, const Member *member)
{
    g_autoptr(GPtrArray) data = g_ptr_array_new();
    FOR_EACH_VALUE (Field, field, fields)
        if (field->name && !name_is_padding(field->name))
            g_ptr_array_add(data, field);
    return data->len == type_member_count(shader) ? data->pdata[member - type_member_at(shader, 0)] : NULL;
}

bool block_shares_a_name(const GArray *fields, const Type *shader)
{
    FOR_EACH_VALUE (const Field, field, fields)
        if (block_type_has_member(shader, field->name))
            return true;
    return false;
}

bool name_abbreviates(const char *a, const char *b)
{
    if (!a || !b)
        return false;
    a = name_key(a);
    b = name_key(b);
    size_t shorter = MIN(strlen(a), strlen(b));
    return shorter >= 3 && strncmp(a, b, shorter) == 0;
}

/* One likeness may be chance, so each of the shader's members must have one, and in the host's order. */
static const Field *partner_by_abbreviation(const GArray *fields, const Type *shader, const Member *wanted)
{
    const Field *partner = NULL;
    unsigned next = 0;
    FOR_EACH_VALUE (const Member, member, shader->members) {
        if (name_is_padding(member->name))
            continue;
        while (next < fields->len && !name_abbreviates(g_array_index(fields, Field, next).name, member->name))
            next++;
        if (next == fields->len)
            return NULL;
        if (member == wanted)
            partner = &g_array_index(fields, Field, next);
        next++;
    }
    return partner;
}

/* Two structs of one name may call each member something else. */
static bool are_namesakes(const GArray *fields, const Type *shader)
{
    const char *host = fields->len ? g_array_index(fields, Field, 0).owner->name : NULL;
    return host && shader->name && name_key(name_last_word(host)) == name_key(shader->name);
}

const Field *block_partner(const GArray *fields, const Type *shader, const Member *member)
{
    if (!member->name)
        return partner_in_order(fields, shader, member);
    if (member_is_padding(member))
        return NULL;
    FOR_EACH_VALUE (const Field, field, fields)
        if (field->name == member->name)
            return field;
    /* `n` and `N` may be two members. */
    const char *key = name_key(member->name);
    FOR_EACH_VALUE (const Member, other, shader->members)
        if (other != member && name_key(other->name) == key)
            return NULL;
    FOR_EACH_VALUE (const Field, field, fields)
        if (name_key(field->name) == key)
            return field;
    if (block_shares_a_name(fields, shader))
        return NULL;
    const Field *abbreviated = partner_by_abbreviation(fields, shader, member);
    return !abbreviated && are_namesakes(fields, shader) ? partner_in_order(fields, shader, member) : abbreviated;
}

const Type *block_host_array(const Type *host)
{
    host = type_resolve(host);
    if (host->kind == TYPE_ARRAY)
        return host;
    if (!type_is_record(host))
        return NULL;
    g_autoptr(GArray) fields = type_fields(host, NULL);
    FOR_EACH_VALUE (const Field, field, fields) {
        const Type *array = field->bit_size == 8 * host->size ? block_host_array(field->member->type) : NULL;
        if (array)
            return array;
    }
    return NULL;
}

uint64_t block_host_start(const Block *block, const Type *host, const Type *shader)
{
    if (block->kind != BLOCK_PUSH_CONSTANT || shader != block->type)
        return 0;
    g_autoptr(GArray) fields = block_host_fields(host, shader);
    const Member *first = NULL;
    unsigned before = 0;
    FOR_EACH_VALUE (const Member, member, shader->members) {
        if (!first && name_is_padding(member->name))
            continue;
        first = first ? first : member;
        const Field *partner = block_partner(fields, shader, member);
        /* A host that declares more before it than the shader does has the whole range in one struct. */
        if (partner && partner - &g_array_index(fields, Field, 0) > before)
            return 0;
        if (partner)
            break;
        before++;
    }
    return first ? first->bit_offset / 8 : 0;
}
