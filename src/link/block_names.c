#include "link/block_names.h"

#include "compare/block_members.h"

enum { MOST_FOR_ONE_NAME = 4, SHORTEST_PART = 4 };

/* `Light *lights` holds what `Light lights[]` does, but is not it. */
static bool only_refers_to(const Type *host, const Type *shader)
{
    TypeKind kind = type_resolve(host)->kind;
    return (kind == TYPE_POINTER || kind == TYPE_REFERENCE) &&
           (shader->kind == TYPE_ARRAY || shader->kind == TYPE_STRUCT);
}

static bool starts_or_ends(const char *part, const char *whole)
{
    return strlen(part) >= SHORTEST_PART && (g_str_has_prefix(whole, part) || g_str_has_suffix(whole, part));
}

/* `deltaT` and `delta_time`, or `view` and `modelView`, where neither has a partner. It speaks for the structs, and is
 * too little to pair the members. */
static bool has_near_name(const GArray *fields, const Type *shader, const Member *member, GHashTable *taken)
{
    FOR_EACH_VALUE (const Field, field, member->name ? fields : NULL) {
        const char *own = name_key(field->name), *wanted = name_key(member->name);
        if (own && field->bit_size == 8 * member->type->size && !block_type_has_member(shader, field->name) &&
            (starts_or_ends(own, wanted) || starts_or_ends(wanted, own)) && g_hash_table_add(taken, (void *)field))
            return true;
    }
    return false;
}

Likeness likeness_of(const Type *host, const char *name, const Type *shader, const char *wanted)
{
    g_autoptr(GArray) fields = block_host_fields(host, shader);
    Likeness names = {.abbreviated = !block_shares_a_name(fields, shader),
                      .has_same_name = name && name_key(name_last_word(name)) == name_key(wanted)};
    g_autoptr(GHashTable) near = g_hash_table_new(NULL, NULL);
    unsigned direct = 0;
    FOR_EACH_VALUE (const Field, field, fields)
        names.host += field->name && !name_is_padding(field->name);
    FOR_EACH_VALUE (const Member, member, shader->members) {
        const Field *partner = member->name ? block_partner(fields, shader, member) : NULL;
        /* A host's struct is the header before a run-time array, and seldom has the array too. */
        if (name_is_padding(member->name) || (!partner && !member->type->size))
            continue;
        names.shader++;
        Field own;
        if (partner && !only_refers_to(partner->member->type, member->type)) {
            names.shared++;
            names.telling += strlen(member->name) > 1;
            direct += type_find_field(host, partner->name, &own);
        } else if (!partner && !names.abbreviated && has_near_name(fields, shader, member, near)) {
            names.shared++;
        }
    }
    /* Namesakes with as many members as each other are a pair, whatever they call those. */
    if (names.has_same_name && names.shared >= 3 && names.shared == names.host && names.shared == names.shader)
        names.abbreviated = false;
    /* If it has them all in a struct of their own, the pair is that struct. */
    if (!direct)
        names.shared = names.telling = 0;
    return names;
}

/* Some library that the host includes has a struct of just a `matrix`, or of x, y and z. */
static bool is_slight(Likeness names)
{
    return names.shared < 2 || !names.telling;
}

static bool has_half_of_shader(Likeness names)
{
    return 2 * names.shared >= names.shader && 3 * names.shared >= likeness_all(names);
}

bool likeness_suggests_pair(Likeness names)
{
    if (!names.shared || names.abbreviated)
        return names.shared && names.has_same_name;
    return names.has_same_name || (names.telling && likeness_is_whole(names)) ||
           (!is_slight(names) && (names.shared == names.shader || has_half_of_shader(names)));
}

bool likeness_proves_pair(Likeness names)
{
    if (!names.shared || names.abbreviated || !has_half_of_shader(names))
        return false;
    bool has_most = names.shared >= 3 && 4 * names.shared >= 3 * names.shader;
    return names.has_same_name || (!is_slight(names) && (has_most || likeness_is_whole(names)));
}

bool likeness_proves_upload(Likeness names, bool is_free)
{
    bool has_all = names.shared == names.shader;
    if (likeness_proves_pair(names) || (names.telling && likeness_is_whole(names)) || (has_all && !is_slight(names)))
        return true;
    if (is_free && names.has_same_name)
        return true;
    /* One name that only begins alike is chance. */
    if (!is_free || !names.telling || (names.abbreviated && is_slight(names)))
        return false;
    /* So is one name among many. */
    if (is_slight(names) && names.host > MOST_FOR_ONE_NAME)
        return false;
    return has_all || names.shared == names.host || (names.shared >= 2 && has_half_of_shader(names));
}
