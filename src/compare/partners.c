#include "compare/partners.h"

const char *field_label(const Field *field)
{
    return field->name ? field->name : field->member->kind == MEMBER_VTABLE ? "(virtual table)" : "(unnamed)";
}

static bool has_names(const GArray *fields)
{
    FOR_EACH_VALUE (const Field, field, fields)
        if (field->name)
            return true;
    return false;
}

/* Several bases may have a member of one name, as those of a std::tuple do, and not every compiler names the bases. So
 * inherited fields are paired by the most that they have in common. */
typedef enum { SAME_BASE, BOTH_EMPTY_OR_NEITHER, SAME_NAME } Likeness;

static const char *partner_key(const Field *field, Likeness likeness)
{
    if (likeness == SAME_NAME || !field->inherited)
        return intern(field_label(field));
    const char *owner = likeness == SAME_BASE ? type_bare_name(field->owner) : NULL;
    return intern_format("%s %s %d", field_label(field), owner ? owner : "", type_is_empty(field->member->type));
}

/* Pairs the fields that are still free and have equal keys, in order. */
static void pair_by_key(const GArray *host, const GArray *device, Likeness likeness, unsigned *partners, bool *taken)
{
    g_autoptr(GHashTable) first = g_hash_table_new(NULL, NULL);
    g_autofree unsigned *next = g_new0(unsigned, device->len + 1);
    for (unsigned i = device->len; i > 0; i--) {
        if (taken[i])
            continue;
        const char *key = partner_key(&g_array_index(device, Field, i - 1), likeness);
        next[i] = GPOINTER_TO_UINT(g_hash_table_lookup(first, key));
        g_hash_table_insert(first, (void *)key, GUINT_TO_POINTER(i));
    }
    for (unsigned i = 0; i < host->len; i++) {
        if (partners[i])
            continue;
        const char *key = partner_key(&g_array_index(host, Field, i), likeness);
        partners[i] = GPOINTER_TO_UINT(g_hash_table_lookup(first, key));
        taken[partners[i]] = true;
        g_hash_table_insert(first, (void *)key, GUINT_TO_POINTER(next[partners[i]]));
    }
}

unsigned *find_partners(const GArray *host, const GArray *device)
{
    unsigned *partners = g_new0(unsigned, host->len + 1);
    g_autofree bool *taken = g_new0(bool, device->len + 1);
    bool by_position = host->len == device->len && (!has_names(host) || !has_names(device));
    for (unsigned i = 0; by_position && i < host->len; i++)
        partners[i] = i + 1;
    for (Likeness likeness = SAME_BASE; likeness <= SAME_NAME; likeness++)
        pair_by_key(host, device, likeness, partners, taken);
    return partners;
}
