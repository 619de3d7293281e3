#include "compare/stale_index.h"

#include "compare/stale_change.h"

struct SourceIndex {
    GHashTable *by_key;  /* -> GArray of Counterpart */
    GHashTable *by_type; /* a record of the source -> Subject */
    GHashTable *nearest; /* Subject -> the greatest kinship of any entity of its name */
    GHashTable *built;   /* the keys of each binary's kernels, after the binary's name */
    bool anchored;       /* some entity comes from a file of the source */
};

/* Compilers space a template's arguments differently. */
static const char *name_key(SubjectKind kind, const char *name)
{
    g_autofree char *tight = g_regex_replace_literal(pattern("\\s"), name, -1, 0, "", 0, NULL);
    return intern_format("%d %s", kind, tight);
}

static const char *unscoped_key(const char *name)
{
    const char *last = text_capture(name, "(\\w+(<(?:[^<>]++|(?2))*>)?)\\z");
    return intern_format("unscoped %s", name_key(SUBJECT_TYPE, last ? last : name));
}

static const char *kernel_key(const char *name, const char *symbol)
{
    const char *signature = symbol_signature(symbol, name);
    return intern_format("%s %s", name_key(SUBJECT_KERNEL, name), signature ? signature : "C");
}

static void index_under(SourceIndex *index, const char *key, Counterpart counterpart)
{
    GArray *list = g_hash_table_lookup(index->by_key, key);
    if (!list) {
        list = g_array_new(false, false, sizeof(Counterpart));
        g_hash_table_insert(index->by_key, (void *)key, list);
    }
    if (!list->len || g_array_index(list, Counterpart, list->len - 1).subject != counterpart.subject)
        g_array_append_val(list, counterpart);
}

static GPtrArray *names_of(const FileResult *file, const Subject *subject)
{
    GPtrArray *names = g_ptr_array_copy(subject->aliases, NULL, NULL);
    strings_add_once(names, subject->name);
    for (unsigned i = 0; subject->kind == SUBJECT_TYPE && i < file->sides->len; i++) {
        const Type *type = subject->layouts[i].type;
        if (type && type_is_record(type) && type_resolve(type)->name)
            strings_add_once(names, type_resolve(type)->name);
    }
    return names;
}

GPtrArray *stale_type_words(const Run *run)
{
    GPtrArray *words = g_ptr_array_new();
    FOR_EACH (const FileResult, file, run->files) {
        FOR_EACH (const Subject, subject, file->subjects) {
            if (subject->kind != SUBJECT_TYPE)
                continue;
            g_autoptr(GPtrArray) names = names_of(file, subject);
            FOR_EACH (const char, name, names)
                strings_add(words, name_last_word(name), NULL);
        }
    }
    return words;
}

static void index_subject(SourceIndex *index, Counterpart counterpart)
{
    const Subject *subject = counterpart.subject;
    g_autoptr(GPtrArray) names = names_of(counterpart.file, subject);
    FOR_EACH (const char, name, names) {
        index_under(index, name_key(subject->kind, name), counterpart);
        if (subject->kind == SUBJECT_TYPE)
            index_under(index, unscoped_key(name), counterpart);
    }
    for (unsigned i = 0; i < counterpart.file->sides->len; i++) {
        const Layout *layout = &subject->layouts[i];
        if (layout->type && subject->kind == SUBJECT_KERNEL)
            index_under(index, kernel_key(subject->name, layout->symbol), counterpart);
        if (layout->type && subject->kind == SUBJECT_TYPE)
            g_hash_table_insert(index->by_type, (void *)type_resolve(layout->type), counterpart.subject);
    }
}

static const GArray *namesakes(const SourceIndex *index, const Entity *entity)
{
    SubjectKind kind = entity_is_type(entity)          ? SUBJECT_TYPE
                       : entity->kind == ENTITY_KERNEL ? SUBJECT_KERNEL
                                                       : SUBJECT_GLOBAL;
    return g_hash_table_lookup(index->by_key,
                               entity->unscoped ? unscoped_key(entity->name) : name_key(kind, entity->name));
}

/* How many parts two paths share at their ends. A binary may come from another checkout. */
static unsigned shared_parts(const char *first, const char *second)
{
    g_auto(GStrv) ours = g_strsplit(first ? first : "", "/", -1);
    g_auto(GStrv) theirs = g_strsplit(second ? second : "", "/", -1);
    unsigned i = g_strv_length(ours), j = g_strv_length(theirs), count = 0;
    while (count < MIN(i, j) && g_str_equal(ours[i - count - 1], theirs[j - count - 1]))
        count++;
    return count;
}

static unsigned kinship(const Entity *entity, Counterpart counterpart)
{
    unsigned most = shared_parts(entity->location.file, counterpart.subject->location.file);
    for (unsigned i = 0; entity->location.file && i < counterpart.file->sides->len; i++) {
        const Type *type = counterpart.subject->layouts[i].type;
        /* A kernel or variable may be declared in a header, and defined in the checked file. */
        if (type)
            most = MAX(most, shared_parts(entity->location.file, entity_is_type(entity)
                                                                     ? type_resolve(type)->location.file
                                                                     : file_side(counterpart.file, i)->file));
    }
    return most;
}

static void index_entity(SourceIndex *index, const Snapshot *snapshot, const Entity *entity)
{
    if (entity->kind == ENTITY_KERNEL)
        g_hash_table_add(index->built,
                         (void *)intern_format("%s %s", snapshot->file, kernel_key(entity->name, entity->symbol)));
    FOR_EACH_VALUE (const Counterpart, counterpart, namesakes(index, entity)) {
        unsigned near = kinship(entity, *counterpart);
        index->anchored |= near && !counterpart->subject->location.system;
        if (near > GPOINTER_TO_UINT(g_hash_table_lookup(index->nearest, counterpart->subject)))
            g_hash_table_insert(index->nearest, counterpart->subject, GUINT_TO_POINTER(near));
    }
}

SourceIndex *source_index_new(const Run *run, const GPtrArray *snapshots)
{
    SourceIndex *index = g_new(SourceIndex, 1);
    *index =
        (SourceIndex){g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                      g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), false};
    FOR_EACH (FileResult, file, run->files)
        FOR_EACH (Subject, subject, file->subjects)
            if (!subject->excluded && !subject->block)
                index_subject(index, (Counterpart){file, subject});
    FOR_EACH (const Snapshot, snapshot, snapshots)
        if (snapshot->model)
            FOR_EACH (const Entity, entity, snapshot->model->entities)
                index_entity(index, snapshot, entity);
    return index;
}

void source_index_free(SourceIndex *index)
{
    g_hash_table_unref(index->by_key);
    g_hash_table_unref(index->by_type);
    g_hash_table_unref(index->nearest);
    g_hash_table_unref(index->built);
    g_free(index);
}

/* A kernel whose symbol the source lacks is an earlier form of a namesake, unless the binary has that one too. */
static GArray *candidates(const SourceIndex *index, const Snapshot *snapshot, const Entity *entity)
{
    bool kernel = entity->kind == ENTITY_KERNEL;
    GArray *same = kernel ? g_hash_table_lookup(index->by_key, kernel_key(entity->name, entity->symbol)) : NULL;
    if (same)
        return g_array_copy(same);
    GArray *found = g_array_new(false, false, sizeof(Counterpart));
    FOR_EACH_VALUE (const Counterpart, counterpart, namesakes(index, entity)) {
        const Subject *subject = counterpart->subject;
        if (!kernel || !g_hash_table_contains(index->built, intern_format("%s %s", snapshot->file,
                                                                          kernel_key(subject->name, subject->symbol))))
            g_array_append_val(found, *counterpart);
    }
    return found;
}

static unsigned shared_members(const Entity *entity, Counterpart counterpart)
{
    g_autoptr(GArray) fields = type_fields(entity->type, NULL);
    unsigned most = 0;
    for (unsigned i = 0; i < counterpart.file->sides->len; i++) {
        const Type *type = counterpart.subject->layouts[i].type;
        if (!type)
            continue;
        unsigned count = 0;
        FOR_EACH_VALUE (const Field, field, fields)
            count += type_find_field(type, field->name, &(Field){0});
        most = MAX(most, count);
    }
    return most;
}

/* How likely the entity is to be this one of its namesakes: first by its file, then by its members. */
static uint64_t likeness(const Entity *entity, Counterpart counterpart)
{
    return (uint64_t)kinship(entity, counterpart) << 32 | (entity->unscoped ? shared_members(entity, counterpart) : 0);
}

static bool is_only_declared(Counterpart counterpart)
{
    for (unsigned i = 0; i < counterpart.file->sides->len; i++)
        if (counterpart.subject->layouts[i].emitted)
            return false;
    return counterpart.subject->kind == SUBJECT_KERNEL;
}

static bool is_doubtful(const SourceIndex *index, const Entity *entity, Counterpart counterpart)
{
    unsigned near = kinship(entity, counterpart);
    if (!entity->location.file || is_only_declared(counterpart))
        return false;
    /* With no scope, a member of a template may be that of any of its instances. */
    if (entity->unscoped && (!shared_members(entity, counterpart) || strstr(counterpart.subject->name, ">::")))
        return true;
    return near ? near < GPOINTER_TO_UINT(g_hash_table_lookup(index->nearest, counterpart.subject)) : index->anchored;
}

GArray *source_index_find(const SourceIndex *index, const Snapshot *snapshot, const Entity *entity, bool *doubtful)
{
    g_autoptr(GArray) all = candidates(index, snapshot, entity);
    uint64_t best = 0;
    FOR_EACH_VALUE (const Counterpart, counterpart, all)
        best = MAX(best, likeness(entity, *counterpart));
    GArray *found = g_array_new(false, false, sizeof(Counterpart));
    *doubtful = true;
    FOR_EACH_VALUE (const Counterpart, counterpart, all) {
        if (likeness(entity, *counterpart) < best)
            continue;
        g_array_append_val(found, *counterpart);
        *doubtful &= is_doubtful(index, entity, *counterpart);
    }
    return found;
}

Subject *source_index_type(const SourceIndex *index, const FileResult *file, const Type *type)
{
    if (g_hash_table_contains(index->by_type, type_resolve(type)))
        return g_hash_table_lookup(index->by_type, type_resolve(type));
    /* A kernel that is only declared has types of its own. */
    const char *name = type_resolve(type)->name ? type_resolve(type)->name : type->name;
    if (!name)
        return NULL;
    FOR_EACH_VALUE (const Counterpart, counterpart, g_hash_table_lookup(index->by_key, name_key(SUBJECT_TYPE, name)))
        if (counterpart->file == file)
            return counterpart->subject;
    return NULL;
}
