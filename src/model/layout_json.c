/* A model as JSON, for the reader's reply and the cache. Only the same build reads it, so types and members are
 * arrays by position, which are several times quicker than objects. Types and files are given by index. */
#include "model/exchange.h"

typedef struct {
    json_t *files;
    GHashTable *indexes;
} FileTable;

static void put_number(json_t *row, uint64_t number)
{
    json_array_append_new(row, json_number(number));
}

static void put_text(json_t *row, const char *text)
{
    json_array_append_new(row, json_bytes(text));
}

static void put_type(json_t *row, const Type *type)
{
    put_number(row, type ? type->index + 1 : 0);
}

static void put_location(json_t *row, Location location, FileTable *table)
{
    size_t index = GPOINTER_TO_SIZE(g_hash_table_lookup(table->indexes, location.file));
    if (location.file && !index) {
        json_array_append_new(table->files, json_pack("[ob]", json_bytes(location.file), location.system));
        index = json_array_size(table->files);
        g_hash_table_insert(table->indexes, (void *)location.file, GSIZE_TO_POINTER(index));
    }
    put_number(row, index);
    put_number(row, location.line);
    put_number(row, location.column);
}

static json_t *type_to_json(const Type *type, FileTable *table)
{
    json_t *row = json_array();
    put_number(row, type->kind);
    put_number(row, type->encoding);
    put_text(row, type->name);
    put_number(row, type->size);
    put_number(row, type->align);
    put_number(row, type->declared_align);
    put_number(row, type->count);
    put_type(row, type->target);
    put_number(row, type->hidden);
    put_number(row, type->closure);
    put_number(row, type->rebuilt);
    put_location(row, type->location, table);
    FOR_EACH_VALUE (const Enumerator, enumerator, type->enumerators) {
        put_text(row, enumerator->name);
        put_number(row, (uint64_t)enumerator->value);
    }
    FOR_EACH_VALUE (const Member, member, type->members) {
        put_number(row, member->kind);
        put_text(row, member->name);
        put_type(row, member->type);
        put_number(row, member->bit_offset);
        put_number(row, member->bit_size);
        put_number(row, member->declared_align);
        put_number(row, member->slot_size);
        put_number(row, member->hidden);
        put_location(row, member->location, table);
    }
    return row;
}

static json_t *entity_to_json(const Entity *entity, FileTable *table)
{
    json_t *row = json_array();
    put_number(row, entity->kind);
    put_text(row, entity->name);
    put_text(row, entity->spelling);
    put_text(row, entity->symbol);
    put_location(row, entity->location, table);
    put_type(row, entity->type);
    put_number(row, entity->align);
    put_text(row, entity->problem);
    put_number(row, entity->emitted);
    put_number(row, entity->unscoped);
    json_array_append_new(row, entity->kernels ? json_bytes_list(entity->kernels) : json_null());
    return row;
}

static json_t *exchange_to_json(const Exchange *exchange, FileTable *table)
{
    json_t *row = json_array();
    put_number(row, exchange->complete);
    json_array_append_new(row, json_bytes_list(exchange->host_types));
    json_array_append_new(row, json_bytes_list(exchange->cast_types));
    put_number(row, exchange->declared->len);
    FOR_EACH_VALUE (const Declared, declared, exchange->declared) {
        put_number(row, declared->kind);
        put_text(row, declared->name);
        put_text(row, declared->key);
        put_location(row, declared->location, table);
        put_number(row, declared->used);
        put_number(row, declared->defined);
        put_type(row, declared->type);
        put_type(row, declared->result);
    }
    FOR_EACH_VALUE (const Copy, copy, exchange->copies) {
        put_number(row, copy->kind);
        put_location(row, copy->location, table);
        put_text(row, copy->function);
        put_number(row, copy->to_device);
        put_text(row, copy->variable);
        put_type(row, copy->target);
        put_type(row, copy->value);
        put_text(row, copy->value_name);
        put_number(row, copy->whole);
        put_number(row, (uint64_t)copy->size);
        put_number(row, (uint64_t)copy->offset);
        put_number(row, copy->size_has_sizeof);
        put_number(row, copy->size_of_pointer);
    }
    return row;
}

json_t *model_to_json(const Model *model)
{
    g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
    FileTable table = {json_array(), indexes};
    json_t *types = json_array(), *entities = json_array();
    FOR_EACH (const Type, type, model->types)
        json_array_append_new(types, type_to_json(type, &table));
    FOR_EACH (const Entity, entity, model->entities)
        json_array_append_new(entities, entity_to_json(entity, &table));
    return json_pack("{so so so so}", "files", table.files, "types", types, "entities", entities, "exchange",
                     exchange_to_json(model->exchange, &table));
}

typedef struct {
    Model *model;
    GArray *files; /* Location */
    const json_t *row;
    size_t at;
} Cursor;

static const json_t *take(Cursor *cursor)
{
    return json_array_get(cursor->row, cursor->at++);
}

static uint64_t take_number(Cursor *cursor)
{
    return (uint64_t)json_integer_value(take(cursor));
}

static Type *take_type(Cursor *cursor)
{
    uint64_t index = take_number(cursor);
    return index && index <= cursor->model->types->len ? cursor->model->types->pdata[index - 1] : NULL;
}

static Location take_location(Cursor *cursor)
{
    uint64_t index = take_number(cursor);
    Location location = {.system = true};
    if (index && index <= cursor->files->len)
        location = g_array_index(cursor->files, Location, index - 1);
    location.line = (unsigned)take_number(cursor);
    location.column = (unsigned)take_number(cursor);
    return location;
}

static void type_from_json(Type *type, Cursor *cursor)
{
    type->kind = (TypeKind)take_number(cursor);
    type->encoding = (Encoding)take_number(cursor);
    type->name = json_bytes_value(take(cursor));
    type->size = take_number(cursor);
    type->align = take_number(cursor);
    type->declared_align = take_number(cursor);
    type->count = take_number(cursor);
    type->target = take_type(cursor);
    type->hidden = take_number(cursor);
    type->closure = take_number(cursor);
    type->rebuilt = take_number(cursor);
    type->location = take_location(cursor);
    while (type->kind == TYPE_ENUM && cursor->at < json_array_size(cursor->row)) {
        const char *name = json_bytes_value(take(cursor));
        type_add_enumerator(type, name, (int64_t)take_number(cursor));
    }
    while (cursor->at < json_array_size(cursor->row)) {
        Member member = {.kind = (MemberKind)take_number(cursor)};
        member.name = json_bytes_value(take(cursor));
        member.type = take_type(cursor);
        member.bit_offset = take_number(cursor);
        member.bit_size = take_number(cursor);
        member.declared_align = take_number(cursor);
        member.slot_size = take_number(cursor);
        member.hidden = take_number(cursor);
        member.location = take_location(cursor);
        type_add_member(type, member);
    }
}

static void entity_from_json(Cursor *cursor)
{
    EntityKind kind = (EntityKind)take_number(cursor);
    Entity *entity = model_add_entity(cursor->model, kind, json_bytes_value(take(cursor)));
    entity->spelling = json_bytes_value(take(cursor));
    entity->symbol = json_bytes_value(take(cursor));
    entity->location = take_location(cursor);
    entity->type = take_type(cursor);
    entity->align = take_number(cursor);
    entity->problem = json_bytes_value(take(cursor));
    entity->emitted = take_number(cursor);
    entity->unscoped = take_number(cursor);
    const json_t *kernels = take(cursor);
    entity->kernels = json_is_array(kernels) ? json_bytes_list_value(kernels) : NULL;
}

static void exchange_from_json(Exchange *exchange, Cursor *cursor)
{
    exchange->complete = take_number(cursor);
    g_autoptr(GPtrArray) host_types = json_bytes_list_value(take(cursor));
    g_autoptr(GPtrArray) cast_types = json_bytes_list_value(take(cursor));
    strings_extend(exchange->host_types, host_types);
    strings_extend(exchange->cast_types, cast_types);
    for (uint64_t left = take_number(cursor); left && cursor->at < json_array_size(cursor->row); left--) {
        Declared declared = {.kind = (DeclaredKind)take_number(cursor)};
        declared.name = json_bytes_value(take(cursor));
        declared.key = json_bytes_value(take(cursor));
        declared.location = take_location(cursor);
        declared.used = take_number(cursor);
        declared.defined = take_number(cursor);
        declared.type = take_type(cursor);
        declared.result = take_type(cursor);
        g_array_append_val(exchange->declared, declared);
    }
    while (cursor->at < json_array_size(cursor->row)) {
        Copy copy = {.kind = (CopyKind)take_number(cursor)};
        copy.location = take_location(cursor);
        copy.function = json_bytes_value(take(cursor));
        copy.to_device = take_number(cursor);
        copy.variable = json_bytes_value(take(cursor));
        copy.target = take_type(cursor);
        copy.value = take_type(cursor);
        copy.value_name = json_bytes_value(take(cursor));
        copy.whole = take_number(cursor);
        copy.size = (int64_t)take_number(cursor);
        copy.offset = (int64_t)take_number(cursor);
        copy.size_has_sizeof = take_number(cursor);
        copy.size_of_pointer = take_number(cursor);
        g_array_append_val(exchange->copies, copy);
    }
}

Model *model_from_json(const json_t *json)
{
    const json_t *files = json_object_get(json, "files"), *types = json_object_get(json, "types");
    const json_t *entities = json_object_get(json, "entities");
    if (!json_is_array(files) || !json_is_array(types) || !json_is_array(entities))
        return NULL;
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(Location));
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        Location place = {.file = json_bytes_value(json_array_get(file, 0)),
                          .system = json_is_true(json_array_get(file, 1))};
        g_array_append_val(places, place);
    }
    Model *model = model_new();
    for (size_t i = 0; i < json_array_size(types); i++)
        model_add_type(model, TYPE_OPAQUE);
    for (size_t i = 0; i < json_array_size(types); i++)
        type_from_json(model->types->pdata[i], &(Cursor){model, places, json_array_get(types, i), 0});
    for (size_t i = 0; i < json_array_size(entities); i++)
        entity_from_json(&(Cursor){model, places, json_array_get(entities, i), 0});
    exchange_from_json(model->exchange, &(Cursor){model, places, json_object_get(json, "exchange"), 0});
    return model;
}
