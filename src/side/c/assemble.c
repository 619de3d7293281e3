/* A side's model has the compiler's numbers wherever it gave any. The scan adds what debug information lacks: a host
 * pass's kernels, launches, columns, and the alignments of what no entry can name. */
#include "side/c/reading.h"

#include "model/exchange.h"

static GHashTable *scanned_kernels(const Reading *reading)
{
    GHashTable *kernels = g_hash_table_new(NULL, NULL);
    FOR_EACH (Entity, entity, reading->inventory->model->entities)
        if (entity->kind == ENTITY_KERNEL)
            g_hash_table_insert(kernels, (void *)entity->symbol, entity);
    return kernels;
}

/* A host pass's scan knows a kernel by its stub, unless it is extern "C". */
static const char *scanned_symbol(const Entity *kernel)
{
    bool mangled = kernel->spelling && (g_str_has_prefix(kernel->spelling, "_Z") || *kernel->spelling == '?');
    return mangled ? kernel->spelling : kernel->symbol;
}

bool reading_has_unscanned_kernels(const Reading *reading)
{
    if (!reading->side->can.scans_kernels || reading->inventory->bodies)
        return false;
    g_autoptr(GHashTable) scanned = scanned_kernels(reading);
    FOR_EACH (const Entity, entity, reading->artifact->entities)
        if (entity->kind == ENTITY_KERNEL && entity->symbol && !g_hash_table_contains(scanned, scanned_symbol(entity)))
            return true;
    return false;
}

static Entity *copy_entity(Model *model, const Entity *from)
{
    Entity *entity = model_add_entity(model, from->kind, from->name);
    *entity = *from;
    return entity;
}

static void adopt(Type *compiled, const Type *scanned, GHashTable *seen)
{
    compiled = (Type *)type_resolve(compiled);
    scanned = type_resolve(scanned);
    if (compiled->kind != scanned->kind || compiled->size != scanned->size || !g_hash_table_add(seen, compiled))
        return;
    if (!compiled->align)
        compiled->align = scanned->align;
    if (scanned->closure) {
        compiled->closure = true;
        compiled->location = scanned->location;
    }
    if (compiled->target && scanned->target)
        adopt(compiled->target, scanned->target, seen);
    if (!compiled->members || !scanned->members || compiled->members->len != scanned->members->len)
        return;
    for (unsigned i = 0; i < compiled->members->len; i++)
        adopt(g_array_index(compiled->members, Member, i).type, g_array_index(scanned->members, Member, i).type, seen);
}

static Type *compiled_type(GHashTable *named, Type *scanned)
{
    for (Type *type = scanned;; type = type->target) {
        Type *compiled = type->name ? g_hash_table_lookup(named, type->name) : NULL;
        if (compiled && type_is_record(compiled) &&
            type_resolve(compiled)->location.file == type_resolve(type)->location.file &&
            type_resolve(compiled)->location.line == type_resolve(type)->location.line)
            return compiled;
        if (type->kind != TYPE_TYPEDEF)
            return scanned;
    }
}

/* libclang has only the parameters of a host pass's kernels. Where the side has another compiler, that one's word on a
 * record counts. */
static Type *scanned_parameters(const Reading *reading, GHashTable *named, const Entity *kernel)
{
    if (reading->side->can.exact_scan)
        return kernel->type;
    FOR_EACH_VALUE (Member, parameter, kernel->type->members)
        parameter->type = compiled_type(named, parameter->type);
    type_pack_in_order(kernel->type);
    return kernel->type;
}

/* A host pass's scan knows a kernel by another symbol. Debug information has no columns. */
static void take_column(const Reading *reading, Entity *kernel)
{
    FOR_EACH (const Entity, scanned, reading->inventory->model->entities) {
        if (scanned->kind == ENTITY_KERNEL && location_same_line(scanned->location, kernel->location)) {
            kernel->location = scanned->location;
            return;
        }
    }
}

static bool differ_in_plain_parameters(const Type *scanned, const Type *compiled)
{
    if (type_member_count(scanned) != type_member_count(compiled))
        return true;
    for (unsigned i = 0; i < type_member_count(scanned); i++) {
        const Type *ours = type_resolve(type_member_at(scanned, i)->type);
        const Type *theirs = type_resolve(type_member_at(compiled, i)->type);
        if (ours->kind == TYPE_SCALAR && theirs->kind == TYPE_SCALAR &&
            (ours->size != theirs->size || (ours->encoding == ENCODING_FLOAT) != (theirs->encoding == ENCODING_FLOAT)))
            return true;
    }
    return false;
}

/* NULL if there is none of that name, or if it has overloads. */
static const Entity *only_kernel_named(const Model *model, const char *name)
{
    const Entity *found = NULL;
    FOR_EACH (const Entity, entity, model->entities) {
        if (entity->kind != ENTITY_KERNEL || entity->name != name)
            continue;
        if (found)
            return NULL;
        found = entity;
    }
    return found;
}

/* nvcc writes a host's stub from the device pass. So only the scan shows an #if inside a list of parameters. */
static void take_hosts_own_parameters(const Reading *reading, GHashTable *named, Entity *kernel)
{
    const Entity *own = only_kernel_named(reading->inventory->model, kernel->name);
    if (own && own->type && kernel->type && !reading->inventory->errors &&
        only_kernel_named(reading->artifact, kernel->name) && differ_in_plain_parameters(own->type, kernel->type))
        kernel->type = scanned_parameters(reading, named, own);
}

static void add_kernels(const Reading *reading, Model *model, GHashTable *named)
{
    g_autoptr(GHashTable) scanned = scanned_kernels(reading);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Entity, compiled, reading->artifact->entities) {
        if (compiled->kind != ENTITY_KERNEL && compiled->kind != ENTITY_FUNCTOR)
            continue;
        Entity *kernel = copy_entity(model, compiled);
        const Entity *known = g_hash_table_lookup(scanned, scanned_symbol(compiled));
        g_hash_table_remove(scanned, scanned_symbol(compiled));
        kernel->emitted = !reading->side->can.launches_by_name;
        if (!known && !kernel->type && !kernel->problem)
            kernel->problem = intern("libclang does not show its parameters");
        if (!known && reading->scanned_as_host)
            take_column(reading, kernel);
        if (!known && reading->side->kind->vendors_own && reading->side->kind->role == ROLE_HOST)
            take_hosts_own_parameters(reading, named, kernel);
        if (!known)
            continue;
        kernel->location = known->location;
        if (!reading->side->can.exact_scan && kernel->type)
            continue;
        if (!kernel->type) {
            kernel->type = scanned_parameters(reading, named, known);
            kernel->problem = NULL;
        }
        for (unsigned i = 0; kernel->type->members && known->type->members &&
                             i < MIN(kernel->type->members->len, known->type->members->len);
             i++) {
            Member *parameter = &g_array_index(kernel->type->members, Member, i);
            parameter->location = g_array_index(known->type->members, Member, i).location;
            adopt(parameter->type, g_array_index(known->type->members, Member, i).type, seen);
        }
    }
    /* Those that are only declared, or whose bodies were skipped. */
    if (!reading->side->can.scans_kernels)
        return;
    FOR_EACH (const Entity, entity, reading->inventory->model->entities)
        if (entity->kind == ENTITY_KERNEL && g_hash_table_contains(scanned, entity->symbol))
            copy_entity(model, entity)->type = scanned_parameters(reading, named, entity);
}

static void set_base_offset(Type *whole, Type *base, uint64_t offset)
{
    whole = (Type *)type_resolve(whole);
    FOR_EACH_VALUE (Member, member, whole->members) {
        if (member->kind == MEMBER_VIRTUAL_BASE && type_resolve(member->type) == type_resolve(base)) {
            member->bit_offset = 8 * offset;
            return;
        }
    }
    type_add_member(
        whole,
        (Member){.kind = MEMBER_VIRTUAL_BASE, .type = base, .bit_offset = 8 * offset, .location = whole->location});
}

/* A typedef with no alignment of its own has that of what it names. */
static void set_align(Type *type, uint64_t align)
{
    type->align = align;
    if (type->kind == TYPE_TYPEDEF && !type->declared_align && !type->target->align &&
        type->target->kind >= TYPE_STRUCT)
        set_align(type->target, align);
}

/* Whether the entry failed because the side has no such type, which is no failure. */
static bool is_absent(const Reading *reading, const Entry *entry)
{
    if (!entry->problem || entry->fatal)
        return false;
    bool doubtful = entry->doubtful || reading->scanned_as_host;
    return !entry->own ||
           (doubtful && text_matches(entry->problem, "incomplete|declared|undefined|not name|not a member|has "
                                                     "no member|unknown type|no \\w+ named|typedef|not a type"));
}

static void add_entry(const Reading *reading, Model *model, const Entry *entry, Answer answer)
{
    const char *problem = entry->problem ? entry->problem : intern("the compiler left it out of the debug information");
    bool read = answer.type && type_resolve(answer.type)->kind != TYPE_OPAQUE;
    if (read && entry->kind != ENTITY_GLOBAL)
        set_align(answer.type, answer.number);
    if (entry->unlisted || is_absent(reading, entry) || (entry->if_defined && !answer.type))
        return;
    Entity *entity = model_add_entity(model, entry->kind, entry->name);
    entity->spelling = entry->spelling;
    entity->symbol = entry->symbol;
    entity->location = entry->location;
    entity->specialized = entry->specialized;
    entity->problem = read ? NULL : problem;
    if (!read)
        return;
    entity->type = answer.type;
    entity->align = answer.number;
    /* Another side's name, or the user's, is defined wherever this side says. */
    if ((!entry->own || entry->doubtful) && entity->type->location.file &&
        !location_same_line(entity->type->location, entity->location) && entry->kind != ENTITY_GLOBAL)
        entity->location = entity->type->location;
}

/* Gives the types by name. */
static GHashTable *add_entries(const Reading *reading, Model *model)
{
    g_autoptr(GArray) answers = harness_answers(reading->entries, reading->artifact);
    GHashTable *named = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < answers->len; i++) {
        const Entry *entry = &g_array_index(reading->entries, Entry, i);
        Answer answer = g_array_index(answers, Answer, i);
        if (!entry->base)
            add_entry(reading, model, entry, answer);
        if (!answer.type)
            continue;
        if (!entry->base && entry->kind != ENTITY_GLOBAL)
            g_hash_table_insert(named, (void *)entry->name, answer.type);
        if (entry->base && g_hash_table_contains(named, entry->name))
            set_base_offset(g_hash_table_lookup(named, entry->name), answer.type, answer.number);
    }
    return named;
}

static void add_scanned(const Reading *reading, Model *model, GHashTable *named)
{
    FOR_EACH (const Entity, scanned, reading->inventory->model->entities) {
        bool launch = scanned->kernel && reading->result->role == ROLE_HOST;
        if (!launch && !(scanned->kind == ENTITY_GLOBAL && scanned->type && reading->side->can.scans_kernels))
            continue;
        Entity *entity = copy_entity(model, scanned);
        if (entity->kind == ENTITY_BUFFER)
            entity->type = compiled_type(named, entity->type);
    }
}

void reading_assemble(Reading *reading, G_GNUC_UNUSED const Check *check)
{
    Model *model = model_new();
    g_autoptr(GHashTable) named = add_entries(reading, model);
    if (reading->result->family)
        add_kernels(reading, model, named);
    add_scanned(reading, model, named);
    exchange_extend(model->exchange, reading->inventory->model->exchange);
    model_take_types(model, reading->artifact);
    model_take_types(model, reading->inventory->model);
    g_clear_pointer(&reading->artifact, model_free);
    reading->result->model = model;
    strings_extend(reading->result->sources, reading->inventory->own);
}
