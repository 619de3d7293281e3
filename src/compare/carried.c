#include "compare/comparison.h"

/* A type that a kernel leads to, as a host pass and its device see it. */
typedef struct {
    const Type *host, *device; /* `host` is NULL where the device has no host pass */
    bool pointed_to;
} CarriedType;

typedef struct {
    Comparison *comparison;
    GHashTable *carried; /* name and place -> Subject */
    GHashTable *seen;    /* the device's types */
    GArray *pending;     /* CarriedType */
} CarrierWalk;

static Subject *subject_of(const Comparison *comparison, const Type *type)
{
    Subject *subject = g_hash_table_lookup(comparison->by_type, type_resolve(type));
    /* A kernel that only a scan saw has types of its own. */
    if (!subject && type_resolve(type)->name) {
        subject = g_hash_table_lookup(comparison->by_name, type_resolve(type)->name);
        if (subject && !location_same_line(subject->location, type_resolve(type)->location))
            return NULL;
    }
    return subject;
}

static Subject *carry(CarrierWalk *walk, SidePair pair, const Type *host, const Type *device, const char *name)
{
    const char *key =
        intern_format("%s %s:%u", name, device->location.file ? device->location.file : "", device->location.line);
    Subject *subject = g_hash_table_lookup(walk->carried, key);
    if (!subject || subject->layouts[pair.device].type) {
        subject = file_add_subject(walk->comparison->file, SUBJECT_TYPE, name);
        subject->location = host->location.file ? host->location : device->location;
        subject->carried = true;
        subject->minor = subject->location.system;
        g_hash_table_insert(walk->carried, (void *)key, subject);
    }
    subject->layouts[pair.host] = (Layout){.type = host, .align = host->align};
    subject->layouts[pair.device] = (Layout){.type = device, .align = device->align};
    g_hash_table_insert(walk->comparison->by_type, (void *)device, subject);
    return subject;
}

static void reach(CarrierWalk *walk, const Type *host, const Type *device, bool pointed_to)
{
    CarriedType reached = {host, device, pointed_to};
    if (type_element(device)->kind != TYPE_SCALAR)
        g_array_append_val(walk->pending, reached);
}

static void reach_members(CarrierWalk *walk, const Type *host, const Type *device)
{
    g_autoptr(GArray) theirs = type_fields(device, NULL);
    g_autoptr(GArray) ours = host ? type_fields(host, NULL) : NULL;
    for (unsigned i = 0; i < theirs->len; i++) {
        const Field *field = &g_array_index(theirs, Field, i);
        Field partner = ours && ours->len == theirs->len ? g_array_index(ours, Field, i) : (Field){0};
        if (partner.name && field->name && partner.name != field->name)
            partner.member = NULL;
        if (!partner.member && host && field->name && !type_find_field(host, field->name, &partner))
            partner.member = NULL;
        reach(walk, partner.member ? partner.member->type : NULL, field->member->type, false);
    }
}

static void visit(CarrierWalk *walk, SidePair pair, const Subject *kernel, CarriedType reached)
{
    const Type *device = type_element(reached.device), *host = reached.host ? type_element(reached.host) : NULL;
    if (device->kind == TYPE_POINTER || device->kind == TYPE_REFERENCE) {
        if (g_hash_table_add(walk->seen, (void *)device))
            reach(walk, host && host->kind == device->kind ? host->target : NULL, device->target, true);
        return;
    }
    host = host && type_is_record(host) ? host : NULL;
    if (!type_is_record(device))
        return;
    Subject *subject = subject_of(walk->comparison, device);
    /* What a parameter holds by value is compared with the parameter. Only the user's own types are listed as well. */
    if (!subject && host && (reached.pointed_to || (!device->location.system && !device->closure && device->name)))
        subject =
            carry(walk, pair, host, device, type_spelling(host->name || !reached.host->name ? host : reached.host));
    if (subject)
        strings_add_once(subject->kernels, kernel->name);
    if (g_hash_table_add(walk->seen, (void *)device))
        reach_members(walk, host, device);
}

static void follow(CarrierWalk *walk, SidePair pair, const Subject *kernel)
{
    const Type *host = pair_has(walk->comparison->file, pair, kernel) ? kernel->layouts[pair.host].type : NULL;
    const Type *device = kernel->layouts[pair.device].type;
    g_hash_table_remove_all(walk->seen);
    g_array_set_size(walk->pending, 0);
    if (kernel->kind == SUBJECT_GLOBAL)
        reach(walk, host, device, false);
    for (unsigned i = 0; kernel->kind == SUBJECT_KERNEL && device->members && i < device->members->len; i++) {
        bool paired = host && host->members && host->members->len == device->members->len;
        reach(walk, paired ? g_array_index(host->members, Member, i).type : NULL,
              g_array_index(device->members, Member, i).type, false);
    }
    for (unsigned i = 0; i < walk->pending->len; i++)
        visit(walk, pair, kernel, g_array_index(walk->pending, CarriedType, i));
}

void follow_kernels(Comparison *comparison)
{
    g_autoptr(GHashTable) carried = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(CarriedType));
    CarrierWalk walk = {comparison, carried, seen, pending};
    FOR_EACH (const Subject, subject, comparison->file->subjects)
        FOR_EACH_VALUE (const SidePair, pair, comparison->file->pairs)
            if (subject->kind != SUBJECT_TYPE && subject->layouts[pair->device].type)
                follow(&walk, *pair, subject);
}
