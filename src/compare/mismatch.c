#include "compare/mismatch.h"

#include "compare/partners.h"

typedef struct {
    const Type *host, *device;
    bool pointed_to;
} TypesInStep;

typedef struct {
    GArray *pending;  /* TypesInStep */
    GHashTable *seen; /* "host device" */
} PointerWalk;

bool type_is_floating(const Type *type)
{
    type = type_resolve(type);
    return type->kind == TYPE_SCALAR && type->encoding == ENCODING_FLOAT && type->size > 2;
}

bool type_is_integer(const Type *type)
{
    type = type_resolve(type);
    return type->kind == TYPE_ENUM || (type->kind == TYPE_SCALAR && type->encoding != ENCODING_FLOAT);
}

bool types_share_member_names(const Type *host, const Type *device)
{
    unsigned shared = 0;
    g_autoptr(GArray) ours = type_fields(host, NULL);
    g_autoptr(GArray) theirs = type_fields(device, NULL);
    FOR_EACH_VALUE (const Field, field, ours)
        shared += field->name && type_find_field(device, field->name, &(Field){0});
    return shared && 2 * shared >= MIN(ours->len, theirs->len);
}

static bool is_address(const Type *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE;
}

/* `float *` for `float4 *`, and `char *` or an empty struct for anything, are ways to spell an address. */
static bool are_comparable_targets(const Type *host, const Type *device)
{
    if (type_is_record(host) && type_is_record(device))
        return !type_is_empty(host) && !type_is_empty(device) && !(host->location.system && device->location.system);
    if (host->kind == TYPE_SCALAR && device->kind == TYPE_SCALAR)
        return type_is_floating(host) && type_is_floating(device);
    return host->kind == device->kind && (is_address(host) || host->kind == TYPE_ENUM);
}

/* Queues what the pointers in two types that agree lead to. */
static void follow_pointers(PointerWalk *walk, const Type *host, const Type *device)
{
    host = type_element(host);
    device = type_element(device);
    if (!g_hash_table_add(walk->seen, g_strdup_printf("%p %p", (const void *)host, (const void *)device)))
        return;
    if (is_address(host) && is_address(device)) {
        TypesInStep targets = {type_element(host->target), type_element(device->target), true};
        if (are_comparable_targets(targets.host, targets.device))
            g_array_append_val(walk->pending, targets);
        return;
    }
    if (!type_is_record(host) || !type_is_record(device))
        return;
    g_autoptr(GArray) ours = type_fields(host, NULL);
    g_autoptr(GArray) theirs = type_fields(device, NULL);
    g_autofree unsigned *partners = find_partners(ours, theirs);
    for (unsigned i = 0; i < ours->len; i++)
        if (partners[i])
            follow_pointers(walk, g_array_index(ours, Field, i).member->type,
                            g_array_index(theirs, Field, partners[i] - 1).member->type);
}

static const Difference *first_mismatch(const Differences *differences, Rule *rule)
{
    const Difference *difference = differences_first_error(differences, rule);
    if (difference)
        return difference;
    static const Rule others[] = {RULE_REPRESENTATION, RULE_MEMBER_MISSING};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        *rule = others[i];
        if (differences->first[*rule].found && !differences->first[*rule].is_harmless)
            return &differences->first[*rule];
    }
    return NULL;
}

Mismatch mismatch_find(const Type *host, const Type *device, const char *host_name, const char *device_name)
{
    if (type_is_empty(host) && type_is_empty(device))
        return (Mismatch){0};
    g_autoptr(Differ) differ = differ_new(NULL);
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(TypesInStep));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_array_append_vals(pending, &(TypesInStep){host, device, false}, 1);
    for (unsigned i = 0; i < pending->len; i++) {
        TypesInStep types = g_array_index(pending, TypesInStep, i);
        const Differences *differences = differ_compare(differ, types.host, types.device);
        Rule rule = RULE_OFFSET;
        const Difference *difference = first_mismatch(differences, &rule);
        if (!difference) {
            follow_pointers(&(PointerWalk){pending, seen}, types.host, types.device);
            continue;
        }
        Difference named = *difference;
        if (types.pointed_to)
            named.path = intern_format("%s%s%s", type_spelling(types.host), named.path ? "::" : "",
                                       named.path ? named.path : "");
        return (Mismatch){difference_describe(&named, rule, host_name, device_name),
                          types.host,
                          types.device,
                          types.pointed_to,
                          rule,
                          *difference,
                          differences->digest};
    }
    return (Mismatch){0};
}

static const char *uncopyable_part(const Type *type, GHashTable *seen)
{
    type = type_element(type);
    if (!g_hash_table_add(seen, (void *)type))
        return NULL;
    FOR_EACH_VALUE (const Member, member, type->members) {
        if (member->kind == MEMBER_VTABLE || member->kind == MEMBER_VIRTUAL_BASE)
            return intern_format("'%s' holds a pointer to the host's virtual table", type_spelling(type));
        if (type->closure && member->name && type_resolve(member->type)->kind == TYPE_REFERENCE)
            return intern_format("its lambda captures '%s' by reference, which is an address on the host",
                                 member->name);
        const char *inner = uncopyable_part(member->type, seen);
        if (inner)
            return inner;
    }
    return NULL;
}

const char *type_uncopyable_part(const Type *type)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return uncopyable_part(type, seen);
}
