/* Kernels are paired by the symbol that a launch asks the device for. Where that fails, and between compilers, they
 * are paired by name and place. */
#include "compare/comparison.h"

static void add_layout(Subject *subject, unsigned side, const Entity *entity)
{
    subject->layouts[side] = (Layout){.type = entity->type,
                                      .name = entity->name,
                                      .align = entity->align,
                                      .spelling = entity->spelling,
                                      .symbol = entity->symbol,
                                      .problem = entity->problem,
                                      .emitted = entity->emitted};
    if (!subject->symbol && (entity->emitted || entity->kind == ENTITY_GLOBAL))
        subject->symbol = entity->symbol;
    if (entity->location.file && (!subject->location.file || (entity->location.column && !subject->location.column)))
        subject->location = entity->location;
}

typedef struct {
    FileResult *file;
    GHashTable *by_key; /* -> GPtrArray of Subject */
} Index;

static const char *name_key(const Entity *entity)
{
    return intern_format("%d name %s", entity->kind == ENTITY_GLOBAL, name_last_word(entity->name));
}

/* A function object has no symbol. A closure is known by its line, and any other by its name. */
static const char *symbol_key(const Entity *entity)
{
    if (entity->kind == ENTITY_GLOBAL)
        return intern_format("global %s %s", entity->name, entity->spelling ? "" : entity->symbol);
    return intern_format("kernel %s %s", entity->symbol ? entity->symbol : entity->name,
                         entity->symbol || !entity->location.file ? "" : entity->location.file);
}

static void index_under(Index *index, const char *key, Subject *subject)
{
    table_add_under(index->by_key, key, subject);
}

static Subject *find_by_symbol(const Index *index, unsigned side, const Entity *entity)
{
    FOR_EACH (Subject, subject, g_hash_table_lookup(index->by_key, symbol_key(entity)))
        if (!layout_is_defined(&subject->layouts[side]))
            return subject;
    return NULL;
}

/* The likeliest of the kernels of this name that the side has not yet claimed. */
static Subject *find_by_name(const Index *index, unsigned side, const Entity *entity)
{
    Subject *best = NULL;
    int best_score = 0;
    if (!entity->symbol)
        return NULL;
    FOR_EACH (Subject, subject, g_hash_table_lookup(index->by_key, name_key(entity))) {
        int score = layout_is_defined(&subject->layouts[side]) ? 0 : 1;
        bool elsewhere = entity->location.file && entity->location.file == subject->location.file &&
                         entity->location.line != subject->location.line;
        for (unsigned i = 0; score && i < index->file->sides->len; i++) {
            const Type *known = subject->layouts[i].type;
            if (known && entity->type && type_member_count(known) == type_member_count(entity->type))
                score = MAX(score, known->size == entity->type->size ? 3 : 2);
        }
        score += score && subject->name == entity->name ? 4 : 0;
        score += score && !elsewhere ? 8 : 0;
        /* Two instances of a template are different kernels, unless a host pass and its device disagree on one. */
        if (score > best_score && (score > 8 || subject->name == entity->name)) {
            best = subject;
            best_score = score;
        }
    }
    return best;
}

static const Type *object_of(const Type *buffer)
{
    return type_resolve(g_array_index(buffer->members, Member, 0).type);
}

/* Several lambdas may share a line. A kernel's captures nothing by reference, and mostly what the device's does. */
static int likeness(const Type *host, const Type *device)
{
    int score = 0;
    Field field;
    FOR_EACH_VALUE (const Member, capture, host->members) {
        if (type_resolve(capture->type)->kind == TYPE_REFERENCE)
            score -= NESTING_LIMIT;
        score += capture->name && type_find_field(device, capture->name, &field) ? 2 : -1;
    }
    return score;
}

static void claim_function_objects(Index *index, unsigned host, unsigned device)
{
    FOR_EACH (Subject, kernel, index->file->subjects) {
        const Type *buffer =
            kernel->kind == SUBJECT_KERNEL && !kernel->layouts[device].symbol ? kernel->layouts[device].type : NULL;
        const Entity *best = NULL;
        if (!buffer)
            continue;
        FOR_EACH (const Entity, entity, file_side(index->file, host)->model->entities) {
            if (entity->kind != ENTITY_FUNCTOR || entity->symbol || entity->name != kernel->name ||
                entity->location.file != kernel->location.file)
                continue;
            if (!best || likeness(object_of(entity->type), object_of(buffer)) >
                             likeness(object_of(best->type), object_of(buffer)))
                best = entity;
        }
        if (best)
            add_layout(kernel, host, best);
        else
            kernel->layouts[host].problem = intern("its function object is not in the debug information");
    }
}

static bool is_candidate(const Entity *entity)
{
    return entity->kind == ENTITY_KERNEL || entity->kind == ENTITY_GLOBAL;
}

static void add_side(Index *index, unsigned side)
{
    const Model *model = file_side(index->file, side)->model;
    if (!model)
        return;
    g_autoptr(GPtrArray) unclaimed = g_ptr_array_new();
    FOR_EACH (Entity, entity, model->entities) {
        if (!is_candidate(entity))
            continue;
        Subject *subject = find_by_symbol(index, side, entity);
        if (subject)
            add_layout(subject, side, entity);
        else
            g_ptr_array_add(unclaimed, entity);
    }
    FOR_EACH (const Entity, entity, unclaimed) {
        Subject *subject = entity->kind == ENTITY_KERNEL ? find_by_name(index, side, entity) : NULL;
        if (!subject) {
            subject = file_add_subject(index->file, entity->kind == ENTITY_GLOBAL ? SUBJECT_GLOBAL : SUBJECT_KERNEL,
                                       entity->name);
            index_under(index, name_key(entity), subject);
        }
        index_under(index, symbol_key(entity), subject);
        add_layout(subject, side, entity);
    }
}

/* A host pass may not name parameters, and has no table of their offsets: the runtime takes them from the device. */
static void borrow_from_device(const FileResult *file, Subject *kernel)
{
    FOR_EACH_VALUE (const SidePair, pair, file->pairs) {
        if (!pair_has(file, *pair, kernel))
            continue;
        Type *host = (Type *)kernel->layouts[pair->host].type;
        const Type *device = kernel->layouts[pair->device].type;
        bool alike = type_member_count(host) == type_member_count(device);
        for (unsigned i = 0; i < MIN(type_member_count(host), type_member_count(device)); i++) {
            Member *ours = &g_array_index(host->members, Member, i);
            const Member *theirs = &g_array_index(device->members, Member, i);
            alike &= ours->type->size == theirs->type->size;
            ours->name = ours->name ? ours->name : theirs->name;
            ours->bit_offset = alike ? theirs->bit_offset : ours->bit_offset;
        }
        host->size = alike ? device->size : host->size;
    }
}

void pair_kernels_and_globals(Comparison *comparison)
{
    FileResult *file = comparison->file;
    g_autoptr(GHashTable) by_key = table_of_lists();
    Index index = {file, by_key};
    for (int role = ROLE_DEVICE; role >= ROLE_HOST; role--)
        for (unsigned side = 0; side < file->sides->len; side++)
            if (file_side(file, side)->role == (Role)role)
                add_side(&index, side);
    FOR_EACH_VALUE (const SidePair, pair, file->pairs)
        if (file_side(file, pair->host)->family == file_side(file, pair->device)->family)
            claim_function_objects(&index, pair->host, pair->device);
    FOR_EACH (Subject, subject, file->subjects) {
        for (unsigned side = 0; !subject->symbol && side < file->sides->len; side++)
            if (file_side(file, side)->role == ROLE_DEVICE)
                subject->symbol = subject->layouts[side].symbol;
        if (subject->kind == SUBJECT_KERNEL)
            borrow_from_device(file, subject);
    }
}
