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

static const char *partner_key(const Field *field, bool strict)
{
    if (!strict || !field->inherited)
        return intern(field_label(field));
    const char *owner = type_bare_name(field->owner);
    return intern_format("%s %s %d", field_label(field), owner ? owner : "", type_is_empty(field->member->type));
}

/* Pairs the fields that are still free and have equal keys, in order. */
static void pair_by_key(const GArray *host, const GArray *device, bool strict, unsigned *partners, bool *taken)
{
    g_autoptr(GHashTable) first = g_hash_table_new(NULL, NULL);
    g_autofree unsigned *next = g_new0(unsigned, device->len + 1);
    for (unsigned i = device->len; i > 0; i--) {
        if (taken[i])
            continue;
        const char *key = partner_key(&g_array_index(device, Field, i - 1), strict);
        next[i] = GPOINTER_TO_UINT(g_hash_table_lookup(first, key));
        g_hash_table_insert(first, (void *)key, GUINT_TO_POINTER(i));
    }
    for (unsigned i = 0; i < host->len; i++) {
        if (partners[i])
            continue;
        const char *key = partner_key(&g_array_index(host, Field, i), strict);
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
    pair_by_key(host, device, true, partners, taken);
    pair_by_key(host, device, false, partners, taken);
    return partners;
}
