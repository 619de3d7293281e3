#include "model/layout.h"

#include "base/path.h"
#include "model/exchange.h"

#include <inttypes.h>

static void type_free(void *data)
{
    Type *type = data;
    if (type->members)
        g_array_unref(type->members);
    if (type->enumerators)
        g_array_unref(type->enumerators);
    g_free(type);
}

Model *model_new(void)
{
    Model *model = g_atomic_rc_box_new(Model);
    *model = (Model){.types = g_ptr_array_new_with_free_func(type_free),
                     .entities = g_ptr_array_new_with_free_func(g_free),
                     .exchange = exchange_new()};
    return model;
}

Model *model_share(Model *model)
{
    return model ? g_atomic_rc_box_acquire(model) : NULL;
}

static void model_clear(void *data)
{
    Model *model = data;
    g_ptr_array_unref(model->types);
    g_ptr_array_unref(model->entities);
    if (model->blocks)
        g_array_unref(model->blocks);
    exchange_free(model->exchange);
}

void model_free(Model *model)
{
    if (model)
        g_atomic_rc_box_release_full(model, model_clear);
}

Type *model_add_type(Model *model, TypeKind kind)
{
    Type *type = g_new(Type, 1);
    *type = (Type){.kind = kind, .index = model->types->len};
    g_ptr_array_add(model->types, type);
    return type;
}

Entity *model_add_entity(Model *model, EntityKind kind, const char *name)
{
    Entity *entity = g_new(Entity, 1);
    *entity = (Entity){.kind = kind, .name = intern(name)};
    g_ptr_array_add(model->entities, entity);
    return entity;
}

void model_take_types(Model *model, Model *other)
{
    size_t count = 0;
    g_autofree void **types = g_ptr_array_steal(other->types, &count);
    for (size_t i = 0; i < count; i++) {
        ((Type *)types[i])->index = model->types->len;
        g_ptr_array_add(model->types, types[i]);
    }
}

int location_order(Location a, Location b)
{
    if (a.file != b.file)
        return g_strcmp0(a.file, b.file);
    return a.line != b.line ? (a.line < b.line ? -1 : 1) : (a.column > b.column) - (a.column < b.column);
}

const char *location_path(Location location)
{
    return !location.file || location.system ? location.file : path_relative(location.file);
}

const Type *type_resolve(const Type *type)
{
    while (type->kind == TYPE_TYPEDEF)
        type = type->target;
    return type;
}

const Type *type_element(const Type *type)
{
    while (type->kind == TYPE_TYPEDEF || type->kind == TYPE_ARRAY)
        type = type->target;
    return type;
}

bool type_is_record(const Type *type)
{
    TypeKind kind = type_resolve(type)->kind;
    return kind == TYPE_STRUCT || kind == TYPE_UNION;
}

bool type_is_empty(const Type *type)
{
    if (!type_is_record(type))
        return false;
    Type *record = (Type *)type_resolve(type);
    if (record->known_empty)
        return true;
    FOR_EACH_VALUE (const Member, member, record->members)
        if (!type_is_empty(member->type))
            return false;
    return record->known_empty = true;
}

const char *type_spelling(const Type *type)
{
    if (type->closure && !type->name)
        return intern_format("(lambda at %s:%u)", type->location.file ? path_name(type->location.file) : "?",
                             type->location.line);
    if (type->name)
        return type->name;
    switch (type->kind) {
    case TYPE_POINTER:
    case TYPE_REFERENCE:
        return intern_format("%s %c", type_spelling(type->target), type->kind == TYPE_POINTER ? '*' : '&');
    case TYPE_VECTOR:
        return intern_format("vector of %" PRIu64 " %s", type->count, type_spelling(type->target));
    case TYPE_ARRAY: {
        g_autoptr(GString) bounds = g_string_new("");
        for (; type->kind == TYPE_ARRAY; type = type->target)
            g_string_append_printf(bounds, "[%.0" PRIu64 "]", type->count);
        return intern_format("%s%s", type_spelling(type), bounds->str);
    }
    case TYPE_STRUCT:
        return intern("(unnamed struct)");
    case TYPE_UNION:
        return intern("(unnamed union)");
    case TYPE_ENUM:
        return intern("(unnamed enum)");
    default:
        return intern("void");
    }
}

const char *type_bare_name(const Type *type)
{
    return type->name ? name_last_word(type->name) : NULL;
}

void type_add_enumerator(Type *enumeration, const char *name, int64_t value)
{
    if (!enumeration->enumerators)
        enumeration->enumerators = g_array_new(false, false, sizeof(Enumerator));
    Enumerator enumerator = {intern(name), value};
    g_array_append_val(enumeration->enumerators, enumerator);
}

void type_add_member(Type *record, Member member)
{
    if (!record->members)
        record->members = g_array_new(false, false, sizeof(Member));
    g_array_append_val(record->members, member);
}

void type_pack_in_order(Type *record)
{
    record->size = 0;
    record->align = 1;
    FOR_EACH_VALUE (Member, member, record->members) {
        uint64_t align = type_likely_align(member->type);
        member->bit_offset = 8 * round_up(record->size, align);
        record->size = member->bit_offset / 8 + member->type->size;
        record->align = MAX(record->align, align);
    }
}

static uint64_t likely_align(const Type *type, GHashTable *known)
{
    if (type->align || type->declared_align)
        return type->align ? type->align : type->declared_align;
    if (type->kind == TYPE_TYPEDEF || type->kind == TYPE_ARRAY)
        return likely_align(type->target, known);
    if (!type_is_record(type))
        return type->size ? type->size & -type->size : 1;
    uint64_t align = GPOINTER_TO_SIZE(g_hash_table_lookup(known, type));
    if (align)
        return align;
    align = 1;
    FOR_EACH_VALUE (const Member, member, type->members) {
        uint64_t own = member->declared_align ? member->declared_align : likely_align(member->type, known);
        while (own > 1 && (type->size % own ||
                           (!member->bit_size && member->bit_offset != OFFSET_UNKNOWN && member->bit_offset / 8 % own)))
            own /= 2; /* it is packed */
        align = MAX(align, own);
    }
    g_hash_table_insert(known, (void *)type, GSIZE_TO_POINTER(align));
    return align;
}

uint64_t type_likely_align(const Type *type)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    return likely_align(type, known);
}

/* `place` describes where the record lies in the whole type. Virtual bases belong to the whole type alone. */
static void add_fields(GArray *fields, const Type *record, Field place)
{
    if (record->kind == TYPE_UNION)
        place.view_of = record;
    FOR_EACH_VALUE (const Member, member, record->members) {
        if (member->kind == MEMBER_VIRTUAL_BASE)
            continue;
        Field field = place;
        field.bit_offset += member->bit_offset;
        field.hidden |= member->hidden;
        field.inherited |= member->kind == MEMBER_BASE;
        /* A capture may lack a name too, and is no anonymous struct. */
        if (!member->name && type_is_record(member->type) && !record->closure) {
            add_fields(fields, type_resolve(member->type), field);
            continue;
        }
        field.name = member->name;
        field.member = member;
        field.owner = record;
        field.bit_size = member->bit_size ? member->bit_size : 8 * member->type->size;
        g_array_append_val(fields, field);
    }
}

void type_virtual_bases(const Type *type, GPtrArray *bases)
{
    FOR_EACH_VALUE (const Member, member, type_resolve(type)->members) {
        if (member->kind != MEMBER_BASE && member->kind != MEMBER_VIRTUAL_BASE)
            continue;
        const Type *base = type_resolve(member->type);
        if (g_ptr_array_find(bases, base, NULL))
            continue;
        type_virtual_bases(base, bases);
        if (member->kind == MEMBER_VIRTUAL_BASE)
            g_ptr_array_add(bases, (void *)base);
    }
}

GArray *type_fields(const Type *type, bool *complete)
{
    GArray *fields = g_array_new(false, false, sizeof(Field));
    const Type *record = type_resolve(type);
    add_fields(fields, record, (Field){0});
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    type_virtual_bases(record, bases);
    FOR_EACH (const Type, base, bases) {
        uint64_t offset = OFFSET_UNKNOWN;
        FOR_EACH_VALUE (const Member, member, record->members)
            if (member->kind == MEMBER_VIRTUAL_BASE && type_resolve(member->type) == base)
                offset = member->bit_offset;
        if (offset != OFFSET_UNKNOWN)
            add_fields(fields, base, (Field){.bit_offset = offset, .inherited = true});
        else if (complete)
            *complete = false;
    }
    return fields;
}

bool type_find_field(const Type *type, const char *path, Field *found)
{
    uint64_t offset = 0;
    *found = (Field){0};
    while (path && *path) {
        size_t length = *path == '[' ? strcspn(path, "]") + 1 : strcspn(path, ".[");
        if (*path == '[' && type_resolve(type)->kind == TYPE_ARRAY) {
            type = type_resolve(type)->target;
            found->bit_size = 8 * type->size;
        } else {
            g_autoptr(GArray) fields = type_is_record(type) ? type_fields(type, NULL) : NULL;
            const Field *match = NULL;
            FOR_EACH_VALUE (const Field, field, fields)
                if (!match && field->name && strncmp(field->name, path, length) == 0 && !field->name[length])
                    match = field;
            if (!match)
                return false;
            *found = *match;
            found->bit_offset = offset += match->bit_offset;
            type = match->member->type;
        }
        path += length + (path[length] == '.');
    }
    return found->member != NULL;
}
