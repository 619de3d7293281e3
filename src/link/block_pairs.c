#include "link/block_pairs.h"

#include "base/path.h"
#include "compare/block_members.h"
#include "compare/pair_comments.h"

typedef struct {
    unsigned side;
    const Entity *record;
    GPtrArray *names;   /* its own, and those of the typedefs, variables and members that have it as their type */
    GHashTable *keys;   /* of its members' names, and of theirs */
    const char *marked; /* the name in its `kabicheck: pair` comment, or NULL */
    bool in_own_file;   /* the host's source, or the header of its name */
} Candidate;

struct HostStructs {
    const Selection *selection;
    GPtrArray *candidates;
};

static void candidate_free(void *data)
{
    Candidate *candidate = data;
    g_ptr_array_unref(candidate->names);
    g_hash_table_unref(candidate->keys);
    g_free(candidate);
}

static void add_keys(GHashTable *keys, const Type *type, unsigned levels)
{
    g_autoptr(GArray) fields = type_fields(type, NULL);
    FOR_EACH_VALUE (const Field, field, fields) {
        g_hash_table_add(keys, (void *)name_key(field->name));
        const Type *inner = type_resolve(field->member->type);
        if (levels > 1 && inner->kind == TYPE_STRUCT && !inner->location.system)
            add_keys(keys, inner, levels - 1);
    }
}

static void add_side(HostStructs *structs, const SideResult *side, unsigned index, GHashTable *places)
{
    g_autoptr(GHashTable) by_type = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Entity, entity, side->model->entities) {
        Candidate *candidate = g_hash_table_lookup(by_type, entity->type);
        if (candidate)
            strings_add_once(candidate->names, entity->name);
        if (entity->kind != ENTITY_RECORD)
            continue;
        /* Several of the named files may include one header. */
        const char *place = intern_format("%s %u %u %s", entity->location.file, entity->location.line,
                                          entity->location.column, type_spelling(entity->type));
        if (!g_hash_table_add(places, (void *)place))
            continue;
        candidate = g_new(Candidate, 1);
        *candidate = (Candidate){index,
                                 entity,
                                 g_ptr_array_new(),
                                 g_hash_table_new(NULL, NULL),
                                 pair_comment_of(entity->type).name,
                                 path_stem(entity->location.file) == path_stem(side->file)};
        strings_add(candidate->names, entity->name, NULL);
        add_keys(candidate->keys, entity->type, 2);
        g_hash_table_insert(by_type, entity->type, candidate);
        g_ptr_array_add(structs->candidates, candidate);
    }
}

HostStructs *host_structs_new(const FileResult *file, const Selection *selection)
{
    HostStructs *structs = g_new(HostStructs, 1);
    *structs = (HostStructs){selection, g_ptr_array_new_with_free_func(candidate_free)};
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < file->sides->len; i++)
        if (file_side(file, i)->role == ROLE_HOST && file_side(file, i)->status == SIDE_OK)
            add_side(structs, file_side(file, i), i, places);
    return structs;
}

void host_structs_free(HostStructs *structs)
{
    g_ptr_array_unref(structs->candidates);
    g_free(structs);
}

/* What is being paired. */
typedef struct {
    const Type *type;
    const char *name, *variable; /* either may be NULL */
} Wanted;

static bool answers_to(const Wanted *wanted, const char *name)
{
    return name && (intern(name) == wanted->name || intern(name) == wanted->variable);
}

static bool is_called(const Candidate *candidate, const char *name)
{
    FOR_EACH (const char, own, candidate->names)
        if (g_str_equal(own, name) || g_str_has_suffix(own, intern_format("::%s", name)))
            return true;
    return false;
}

static void find_named_by_user(const HostStructs *structs, const Wanted *wanted, GArray *found)
{
    FOR_EACH (const Candidate, candidate, structs->candidates) {
        HostStruct host = {candidate->side, candidate->record, PAIRED_BY_USER, {NULL, NULL}};
        if (answers_to(wanted, candidate->marked)) {
            host.user_names[ROLE_HOST] = candidate->record->name;
            host.user_names[ROLE_DEVICE] = candidate->marked;
        }
        FOR_EACH_VALUE (const TypePair, pair, structs->selection->pairs) {
            if (answers_to(wanted, pair->device) && is_called(candidate, pair->host)) {
                host.user_names[ROLE_HOST] = pair->host;
                host.user_names[ROLE_DEVICE] = pair->device;
            }
        }
        if (host.user_names[ROLE_HOST])
            g_array_append_val(found, host);
    }
}

/* The line that names it may be another on each side, under an #ifdef __cplusplus. The members' lines are the same. */
static void find_shared_declaration(const HostStructs *structs, const Wanted *wanted, GArray *found)
{
    const Member *first = type_member_at(wanted->type, 0);
    FOR_EACH (const Candidate, candidate, structs->candidates) {
        const Entity *record = candidate->record;
        const Member *own = type_member_at(record->type, 0);
        bool same_members =
            first && own && own->name == first->name && location_same_line(own->location, first->location);
        bool same_name =
            record->location.file == wanted->type->location.file && name_last_word(record->name) == wanted->name;
        HostStruct host = {candidate->side, record, PAIRED_BY_DECLARATION, {NULL, NULL}};
        if (same_members || same_name)
            g_array_append_val(found, host);
    }
}

/* A class with virtual functions, or one that owns a vector or a string, is not copied to a GPU. */
static bool is_plain_data(const Type *type)
{
    type = type_element(type);
    if (text_matches(type->name, "\\Astd::(?!(__\\w+::)?(_*array|pair|_*atomic|complex|byte))") && type_is_record(type))
        return false;
    FOR_EACH_VALUE (const Member, member, type->members)
        if (member->kind == MEMBER_VTABLE || !is_plain_data(member->type))
            return false;
    return true;
}

/* `Light *lights` holds what `Light lights[]` does, but is not it. */
static bool only_refers_to(const Type *host, const Type *shader)
{
    TypeKind kind = type_resolve(host)->kind;
    return (kind == TYPE_POINTER || kind == TYPE_REFERENCE) &&
           (shader->kind == TYPE_ARRAY || shader->kind == TYPE_STRUCT);
}

/* Counts of members, padding aside. */
typedef struct {
    unsigned shader, host, shared;
    unsigned telling; /* of the shared: those with more of a name than x, y, z or r, g, b */
    unsigned grouped; /* of the shared: those that the host has in a struct of their own */
    bool abbreviated; /* the shared names only begin alike */
} Overlap;

static Overlap overlap_of(const Type *host, const Type *shader)
{
    g_autoptr(GArray) fields = block_host_fields(host, shader);
    Overlap overlap = {.abbreviated = !block_shares_a_name(fields, shader)};
    FOR_EACH_VALUE (const Field, field, fields)
        overlap.host += field->name && !name_is_padding(field->name);
    FOR_EACH_VALUE (const Member, member, shader->members) {
        const Field *partner = member->name ? block_partner(fields, shader, member) : NULL;
        /* A host's struct is the header before a run-time array, and seldom has the array too. */
        if (name_is_padding(member->name) || (!partner && !member->type->size))
            continue;
        overlap.shader++;
        Field direct;
        if (partner && !only_refers_to(partner->member->type, member->type)) {
            overlap.shared++;
            overlap.telling += strlen(member->name) > 1;
            overlap.grouped += !type_find_field(host, partner->name, &direct);
        }
    }
    return overlap;
}

static bool has_name_like(const Candidate *candidate, const char *name)
{
    FOR_EACH (const char, own, candidate->names)
        if (name && name_key(name_last_word(own)) == name_key(name))
            return true;
    return false;
}

static bool has_same_name(const Candidate *candidate, const Wanted *wanted)
{
    return name_key(name_last_word(candidate->record->name)) == name_key(wanted->name);
}

/* How well the names agree, or 0 if they do not make a pair. */
static unsigned score(const Candidate *candidate, const Wanted *wanted, Certainty *certainty)
{
    Overlap names = overlap_of(candidate->record->type, wanted->type);
    unsigned all = names.shader + names.host - names.shared;
    bool same_name = has_same_name(candidate, wanted);
    bool same_set = names.shared == all;
    bool half_of_shader = 2 * names.shared >= names.shader;
    bool enough = names.shared >= 2 && (names.shared == names.shader || (half_of_shader && 3 * names.shared >= all));
    if (!names.shared || names.grouped == names.shared || !(same_name || same_set || enough))
        return 0;
    if (names.abbreviated) {
        *certainty = PAIRED_WEAKLY;
        return same_name && is_plain_data(candidate->record->type) ? 1 : 0;
    }
    /* Some library that the host includes has a struct of just a `matrix`, or of x, y and z. */
    bool is_slight = names.shared < 2 || !names.telling;
    if (is_slight && !same_name && !candidate->in_own_file)
        return 0;
    bool plain = is_plain_data(candidate->record->type);
    if (!plain && !same_set && !(same_name && enough))
        return 0;
    bool most_of_shader = names.shared >= 3 && 4 * names.shared >= 3 * names.shader;
    bool strong = 3 * names.shared >= all &&
                  (same_name ? half_of_shader : !is_slight && (most_of_shader || 2 * names.shared > all));
    *certainty = strong ? PAIRED_BY_NAMES : PAIRED_WEAKLY;
    return 1000 * names.shared / all + 200 * same_name + 50 * has_name_like(candidate, wanted->name) +
           50 * has_name_like(candidate, wanted->variable) + 10 * plain + candidate->in_own_file;
}

static void find_by_names(const HostStructs *structs, const Wanted *wanted, GArray *found)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    FOR_EACH_VALUE (const Member, member, wanted->type->members)
        if (member->name)
            g_ptr_array_add(keys, (void *)name_key(member->name));
    unsigned best = 1;
    FOR_EACH (const Candidate, candidate, structs->candidates) {
        bool related = has_same_name(candidate, wanted);
        FOR_EACH (const char, key, keys)
            related |= g_hash_table_contains(candidate->keys, key);
        HostStruct host = {.side = candidate->side, .record = candidate->record};
        unsigned points = related ? score(candidate, wanted, &host.certainty) : 0;
        if (points > best)
            g_array_set_size(found, 0);
        if (points >= best)
            g_array_append_val(found, host);
        best = MAX(best, points);
    }
}

GArray *host_structs_find(const HostStructs *structs, const Block *block, const Type *shader)
{
    Wanted wanted = {shader, shader->name, NULL};
    if (shader == block->type)
        wanted = (Wanted){shader, block->name, block->variable};
    GArray *found = g_array_new(false, false, sizeof(HostStruct));
    find_named_by_user(structs, &wanted, found);
    if (!found->len)
        find_shared_declaration(structs, &wanted, found);
    if (!found->len)
        find_by_names(structs, &wanted, found);
    return found;
}
