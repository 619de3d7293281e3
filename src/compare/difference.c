#include "compare/difference.h"

#include "compare/bytes.h"
#include "compare/partners.h"
#include "model/result.h"

#include <inttypes.h>

struct Differ {
    GHashTable *reported;
    GHashTable *known; /* "host device" -> Differences */
};

static const Differences none;

static void differences_free(void *data)
{
    Differences *differences = data;
    if (differences == &none)
        return;
    if (differences->through)
        g_ptr_array_unref(differences->through);
    g_free(differences);
}

Differ *differ_new(GHashTable *reported)
{
    Differ *differ = g_new(Differ, 1);
    *differ = (Differ){reported, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, differences_free)};
    return differ;
}

void differ_free(Differ *differ)
{
    g_hash_table_unref(differ->known);
    g_free(differ);
}

static void digest(Differences *into, uint64_t number)
{
    into->digest = (into->digest ^ number) * 0x100000001b3ULL + 1;
}

static void note(Differences *into, Rule rule, Difference difference)
{
    difference.found = true;
    if (!into->first[rule].found || (into->first[rule].is_harmless && !difference.is_harmless))
        into->first[rule] = difference;
    into->broken |= rule != RULE_PARTLY_CHECKED && !difference.is_harmless;
    digest(into, difference.path ? g_str_hash(difference.path) : 0);
    digest(into, difference.host);
    digest(into, difference.device);
}

/* Baselines hold digests from before enumerators were compared, so these have no part in one. */
static void note_enumerator(Differences *into, Difference difference)
{
    difference.found = true;
    if (!into->first[RULE_ENUMERATOR].found)
        into->first[RULE_ENUMERATOR] = difference;
}

static void note_through(Differences *into, const Type *type)
{
    if (!into->through)
        into->through = g_ptr_array_new();
    if (!g_ptr_array_find(into->through, type, NULL))
        g_ptr_array_add(into->through, (void *)type);
}

/* Takes over what differs inside a member or an element, which lies at these bits of each side. */
static void descend(Differ *differ, Differences *into, const Field *host, const Field *device, const char *step)
{
    const Type *device_type = type_resolve(device->member->type);
    const Differences *inner = differ_compare(differ, host->member->type, device_type);
    into->broken |= inner->broken;
    if (differ->reported && g_hash_table_contains(differ->reported, device_type) &&
        g_hash_table_lookup(differ->reported, device_type) ==
            g_hash_table_lookup(differ->reported, type_resolve(host->member->type))) {
        if (inner->broken)
            note_through(into, device_type);
        return;
    }
    FOR_EACH (const Type, type, inner->through)
        note_through(into, type);
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        Difference difference = inner->first[rule];
        if (!difference.found)
            continue;
        const char *rest = difference.path ? difference.path : "";
        difference.path = intern_format("%s%s%s", step, *rest && *rest != '[' ? "." : "", rest);
        if (rule == RULE_ENUMERATOR) {
            note_enumerator(into, difference);
            continue;
        }
        if (!difference.location.file || difference.location.system)
            difference.location = host->member->location.system ? device->member->location : host->member->location;
        if (rule == RULE_OFFSET) {
            difference.host += host->bit_offset / (difference.in_bits ? 1 : 8);
            difference.device += device->bit_offset / (difference.in_bits ? 1 : 8);
        }
        note(into, rule == RULE_SIZE ? RULE_MEMBER_SIZE : rule, difference);
        digest(into, inner->digest);
    }
}

static bool is_scalar(const Field *field)
{
    TypeKind kind = type_resolve(field->member->type)->kind;
    return kind == TYPE_SCALAR || kind == TYPE_ENUM || kind == TYPE_POINTER;
}

/* A library may reach one value through other views of a union on each side, as HIP's vectors do under g++. */
static bool are_alternative_views(const Type *host, const Type *device, const Field *a, const Field *b)
{
    bool defined_twice = a->owner->location.system || b->owner->location.system ||
                         type_bare_name(host) != type_bare_name(device) ||
                         (a->inherited && type_bare_name(a->owner) != type_bare_name(b->owner)) ||
                         (a->view_of && b->view_of && !location_same_line(a->view_of->location, b->view_of->location));
    return defined_twice && (a->view_of || b->view_of) && !(is_scalar(a) && is_scalar(b)) &&
           (a->bit_offset != b->bit_offset || a->bit_size != b->bit_size || is_scalar(a) != is_scalar(b));
}

/* A virtual table is of no use on the other side, wherever its pointer lies, and Microsoft's layout hides some. */
static bool holds_no_data(const Field *field)
{
    return field->member->kind == MEMBER_VTABLE || type_is_empty(field->member->type);
}

static void compare_partners(Differ *differ, Differences *into, const Field *host, const Field *device)
{
    bool in_bits = host->member->bit_size || device->member->bit_size;
    uint64_t unit = in_bits ? 1 : 8;
    Difference place = {.path = intern(field_label(host->name ? host : device)),
                        .in_bits = in_bits,
                        .location = host->member->location.system ? device->member->location : host->member->location};
    if (holds_no_data(host) && holds_no_data(device))
        return;
    if (host->bit_offset != device->bit_offset) {
        place.host = host->bit_offset / unit;
        place.device = device->bit_offset / unit;
        note(into, RULE_OFFSET, place);
    }
    if (host->bit_size != device->bit_size) {
        place.host = host->bit_size / unit;
        place.device = device->bit_size / unit;
        note(into, RULE_MEMBER_SIZE, place);
    } else if (!in_bits) {
        descend(differ, into, host, device, place.path);
    }
}

/* nvcc lists `unsigned char : 8;` as a member without a name. A lambda's captures may lack names too, and are data. */
static bool is_unnamed_bit_field(const Field *field)
{
    return !field->name && is_scalar(field) && type_is_record(field->owner) && field->owner->name &&
           !field->owner->closure;
}

static const char *meaning_of(const Piece *piece, const Piece *other)
{
    if (piece->type->encoding != ENCODING_FLOAT)
        return "an integer";
    return other->type->encoding == ENCODING_FLOAT ? intern_format("'%s'", type_spelling(piece->type))
                                                   : "floating-point";
}

/* The device reads nothing of a member that only the host has. Nor need it read all of a library's type: a float4 often
 * stands for a host's vector of three. */
static void note_bytes(Differences *into, const Field *field, Role role, const BytesVerdict *verdict)
{
    Difference difference = {.path = field->name,
                             .location = field->member->location,
                             .on_host = role == ROLE_HOST,
                             .host = field->bit_offset / 8,
                             .device = field->bit_offset / 8};
    if (verdict->outcome == BYTES_TOO_MANY) {
        difference.host_meaning =
            "its members have other names on each side, and are too many to compare by their bytes";
        note(into, RULE_PARTLY_CHECKED, difference);
    } else if (verdict->outcome == BYTES_ABSENT) {
        difference.is_harmless = role == ROLE_HOST || field->member->location.system || field->owner->location.system;
        note(into, RULE_MEMBER_MISSING, difference);
    } else if (verdict->outcome != BYTES_AGREE) {
        const Piece *host = role == ROLE_HOST ? &verdict->walked : &verdict->found,
                    *device = role == ROLE_HOST ? &verdict->found : &verdict->walked;
        difference.host_meaning = meaning_of(host, device);
        difference.device_meaning = meaning_of(device, host);
        note(into, RULE_REPRESENTATION, difference);
    }
}

/* Holds the fields of one side that have no partner against the other side's type. `paired` may be NULL. */
static void compare_by_bytes(Differences *into, Role role, const GArray *fields, const bool *paired, const Type *other)
{
    g_autoptr(ByteWalk) walk = byte_walk_new(tolerance_of(CROSSING_TYPE), other);
    for (unsigned i = 0; i < fields->len; i++) {
        const Field *field = &g_array_index(fields, Field, i);
        if ((paired && paired[i]) || holds_no_data(field) || is_unnamed_bit_field(field))
            continue;
        BytesVerdict verdict = byte_walk_field(walk, fields, field);
        note_bytes(into, field, role, &verdict);
    }
}

static void compare_records(Differ *differ, Differences *into, const Type *host, const Type *device)
{
    bool complete = true;
    g_autoptr(GArray) ours = type_fields(host, &complete);
    g_autoptr(GArray) theirs = type_fields(device, &complete);
    g_autofree unsigned *partners = find_partners(ours, theirs);
    g_autofree bool *host_paired = g_new0(bool, ours->len + 1);
    g_autofree bool *device_paired = g_new0(bool, theirs->len + 1);
    for (unsigned i = 0; i < ours->len; i++) {
        const Field *a = &g_array_index(ours, Field, i),
                    *b = partners[i] ? &g_array_index(theirs, Field, partners[i] - 1) : NULL;
        if (!b || are_alternative_views(host, device, a, b))
            continue;
        host_paired[i] = device_paired[partners[i] - 1] = true;
        compare_partners(differ, into, a, b);
    }
    if (!complete) {
        note(into, RULE_PARTLY_CHECKED,
             (Difference){.host_meaning = "the offset of a virtual base could not be measured"});
    } else if (!into->first[RULE_OFFSET].found && !into->first[RULE_MEMBER_SIZE].found && host->size == device->size) {
        compare_by_bytes(into, ROLE_HOST, ours, host_paired, device);
        compare_by_bytes(into, ROLE_DEVICE, theirs, device_paired, host);
    }
}

static GArray *as_fields(const Member *whole)
{
    if (type_is_record(whole->type))
        return type_fields(whole->type, NULL);
    Field field = {.member = whole, .owner = whole->type, .bit_size = 8 * whole->type->size};
    return g_array_append_val(g_array_new(false, false, sizeof(Field)), field);
}

/* A struct against a vector, an array against a scalar. */
static void compare_unlike(Differences *into, const Type *host, const Type *device)
{
    Member host_whole = {.type = (Type *)host}, device_whole = {.type = (Type *)device};
    g_autoptr(GArray) ours = as_fields(&host_whole);
    g_autoptr(GArray) theirs = as_fields(&device_whole);
    compare_by_bytes(into, ROLE_HOST, ours, NULL, device);
    compare_by_bytes(into, ROLE_DEVICE, theirs, NULL, host);
}

static void note_meanings(Differences *into, const char *host, const char *device)
{
    note(into, RULE_REPRESENTATION, (Difference){.host_meaning = host, .device_meaning = device});
}

static void compare_arrays(Differ *differ, Differences *into, const Type *host, const Type *device)
{
    const Type *ours = type_element(host), *theirs = type_element(device);
    bool same_record = type_is_record(ours) && type_is_record(theirs) && type_bare_name(ours) == type_bare_name(theirs);
    if (ours->size == 1 && theirs->size == 1 && !type_is_record(ours) && !type_is_record(theirs) &&
        host->target->size == device->target->size)
        return; /* text or storage */
    if (host->target->size == device->target->size || same_record || host->size == 0) {
        Member host_element = {.type = host->target, .location.system = true},
               device_element = {.type = device->target, .location.system = true};
        descend(differ, into, &(Field){.member = &host_element}, &(Field){.member = &device_element}, "[0]");
    } else if (ours->kind == TYPE_SCALAR && theirs->kind == TYPE_SCALAR && ours->size == theirs->size &&
               type_resolve(host->target)->kind == TYPE_ARRAY && type_resolve(device->target)->kind == TYPE_ARRAY) {
        note_meanings(into, intern_format("'%s'", type_spelling(host)), intern_format("'%s'", type_spelling(device)));
    } else if (ours->encoding == ENCODING_FLOAT && theirs->encoding == ENCODING_FLOAT && ours->size != theirs->size) {
        note_meanings(into, intern_format("an array of '%s'", type_spelling(ours)),
                      intern_format("an array of '%s'", type_spelling(theirs)));
    } else {
        compare_unlike(into, host, device);
    }
}

static void compare_pointers(Differences *into, const Type *host, const Type *device)
{
    const Type *ours = type_element(host->target), *theirs = type_element(device->target);
    if (ours->kind == TYPE_SCALAR && theirs->kind == TYPE_SCALAR && ours->size != theirs->size &&
        MIN(ours->size, theirs->size) > 1)
        note(into, RULE_REPRESENTATION,
             (Difference){
                 .host = ours->size,
                 .device = theirs->size,
                 .host_meaning = intern_format("a pointer to %" PRIu64 "-byte '%s'", ours->size, type_spelling(ours)),
                 .device_meaning =
                     intern_format("a pointer to %" PRIu64 "-byte '%s'", theirs->size, type_spelling(theirs))});
}

static const char *char_meaning(const Type *type)
{
    return type->encoding == ENCODING_SIGNED ? "a signed 'char'" : "an unsigned 'char'";
}

/* An enumerator that one side lacks harms nothing until it moves another. */
static void compare_enums(Differences *into, const Type *host, const Type *device)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Enumerator, theirs, device->enumerators)
        g_hash_table_insert(by_name, (void *)theirs->name, theirs);
    /* Compilers write -1 with and without its sign. */
    uint64_t used = host->size < 8 ? (UINT64_C(1) << 8 * host->size) - 1 : UINT64_MAX;
    FOR_EACH_VALUE (const Enumerator, ours, host->enumerators) {
        const Enumerator *theirs = g_hash_table_lookup(by_name, ours->name);
        if (theirs && ((uint64_t)ours->value & used) != ((uint64_t)theirs->value & used))
            note_enumerator(into, (Difference){.enumerator = ours->name,
                                               .enums = {host, device},
                                               .host = (uint64_t)ours->value,
                                               .device = (uint64_t)theirs->value});
    }
}

static void compare(Differ *differ, Differences *into, const Type *host, const Type *device)
{
    if (host->kind == TYPE_OPAQUE || device->kind == TYPE_OPAQUE) {
        note(into, RULE_PARTLY_CHECKED, (Difference){.host_meaning = "the debug information does not describe it"});
        /* A kernel's table gives the size of a parameter that is not described. */
        if (host->size && device->size && host->size != device->size)
            note(into, RULE_SIZE, (Difference){.host = host->size, .device = device->size});
        return;
    }
    if (host->size != device->size)
        note(into, RULE_SIZE, (Difference){.host = host->size, .device = device->size});
    if (type_is_record(host) && type_is_record(device))
        compare_records(differ, into, host, device);
    else if (host->size != device->size)
        return;
    else if (host->kind == TYPE_ARRAY && device->kind == TYPE_ARRAY)
        compare_arrays(differ, into, host, device);
    else if (host->kind == TYPE_ENUM && device->kind == TYPE_ENUM)
        compare_enums(into, host, device);
    else if (host->kind == TYPE_POINTER && device->kind == TYPE_POINTER)
        compare_pointers(into, host, device);
    else if (host->name == intern("char") && device->name == host->name && host->encoding != device->encoding)
        note(into, RULE_REPRESENTATION,
             (Difference){
                 .host_meaning = char_meaning(host), .device_meaning = char_meaning(device), .is_harmless = true});
    else if (host->kind != device->kind || host->encoding != device->encoding || host->kind == TYPE_VECTOR)
        compare_unlike(into, host, device);
}

const Differences *differ_compare(Differ *differ, const Type *host, const Type *device)
{
    host = type_resolve(host);
    device = type_resolve(device);
    if (host->kind == TYPE_SCALAR && device->kind == TYPE_SCALAR && host->size == device->size &&
        host->encoding == device->encoding)
        return &none;
    g_autofree char *key = g_strdup_printf("%p %p", (const void *)host, (const void *)device);
    const Differences *known = g_hash_table_lookup(differ->known, key);
    if (known)
        return known;
    g_autofree Differences *differences = g_new0(Differences, 1);
    compare(differ, differences, host, device);
    if (!differences->digest && !differences->broken && !differences->first[RULE_ENUMERATOR].found) {
        /* Most pairs agree, and share one result. */
        g_hash_table_insert(differ->known, g_steal_pointer(&key), (void *)&none);
        return &none;
    }
    g_hash_table_insert(differ->known, g_steal_pointer(&key), differences);
    return g_steal_pointer(&differences);
}

const Difference *differences_first_error(const Differences *differences, Rule *rule)
{
    for (*rule = RULE_OFFSET; *rule <= RULE_SIZE; (*rule)++)
        if (differences->first[*rule].found)
            return &differences->first[*rule];
    *rule = RULE_ENUMERATOR;
    return differences->first[*rule].found ? &differences->first[*rule] : NULL;
}

const char *difference_describe(const Difference *difference, Rule rule, const char *host, const char *device)
{
    const char *what = difference->path ? intern_format("'%s'", difference->path) : "it";
    const char *unit = difference->in_bits ? "bit" : "byte";
    switch (rule) {
    case RULE_OFFSET:
        return intern_format("%s is at %s %" PRIu64 " on %s, %" PRIu64 " on %s", what,
                             difference->in_bits ? "bit" : "offset", difference->host, host, difference->device,
                             device);
    case RULE_ENUMERATOR:
        return intern_format("'%s'%s%s is %" PRId64 " on %s, %" PRId64 " on %s", difference->enumerator,
                             difference->path ? " of " : "", difference->path ? what : "", (int64_t)difference->host,
                             host, (int64_t)difference->device, device);
    case RULE_MEMBER_MISSING:
        return intern_format("%s holds data on %s, where %s has padding", what, difference->on_host ? host : device,
                             difference->on_host ? device : host);
    case RULE_REPRESENTATION:
        return intern_format("%s is %s on %s, %s on %s", what, difference->host_meaning, host,
                             difference->device_meaning, device);
    case RULE_PARTLY_CHECKED:
        return intern_format("%s was not compared in full between %s and %s: %s", what, host, device,
                             difference->host_meaning);
    default:
        return intern_format("%s is %" PRIu64 " %s%s on %s, %" PRIu64 " on %s", what, difference->host, unit,
                             plural(difference->host), host, difference->device, device);
    }
}
