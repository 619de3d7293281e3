/* A model as the reader sends it, and the cache keeps it. Types are given by their index. */
#include "model/exchange.h"

void type_index_write(WireWriter *wire, const Type *type)
{
    wire_put_number(wire, type ? type->index + 1 : 0);
}

void location_write(WireWriter *wire, Location location)
{
    wire_put_place(wire, location.file, location.line, location.column);
    wire_put_number(wire, location.system);
}

static void write_type(WireWriter *wire, const Type *type)
{
    wire_put_number(wire, type->kind);
    wire_put_number(wire, type->encoding);
    wire_put_text(wire, type->name);
    wire_put_number(wire, type->size);
    wire_put_number(wire, type->align);
    wire_put_number(wire, type->declared_align);
    wire_put_number(wire, type->count);
    type_index_write(wire, type->target);
    wire_put_number(wire, type->hidden);
    wire_put_number(wire, type->closure);
    wire_put_number(wire, type->rebuilt);
    wire_put_text(wire, type->captures);
    location_write(wire, type->location);
    wire_put_number(wire, type->enumerators ? type->enumerators->len : 0);
    FOR_EACH_VALUE (const Enumerator, enumerator, type->enumerators) {
        wire_put_text(wire, enumerator->name);
        wire_put_number(wire, (uint64_t)enumerator->value);
    }
    wire_put_number(wire, type_member_count(type));
    FOR_EACH_VALUE (const Member, member, type->members) {
        wire_put_number(wire, member->kind);
        wire_put_text(wire, member->name);
        type_index_write(wire, member->type);
        wire_put_number(wire, member->bit_offset);
        wire_put_number(wire, member->bit_size);
        wire_put_number(wire, member->declared_align);
        wire_put_number(wire, member->slot_size);
        wire_put_number(wire, member->hidden);
        location_write(wire, member->location);
    }
}

static void write_entity(WireWriter *wire, const Entity *entity)
{
    wire_put_number(wire, entity->kind);
    wire_put_text(wire, entity->name);
    wire_put_text(wire, entity->spelling);
    wire_put_text(wire, entity->symbol);
    location_write(wire, entity->location);
    type_index_write(wire, entity->type);
    wire_put_number(wire, entity->align);
    wire_put_text(wire, entity->problem);
    wire_put_number(wire, entity->emitted);
    wire_put_number(wire, entity->unscoped);
    wire_put_number(wire, entity->specialized);
    wire_put_text(wire, entity->kernel);
}

static void write_exchange(WireWriter *wire, const Exchange *exchange)
{
    wire_put_number(wire, exchange->complete);
    wire_put_texts(wire, exchange->host_types);
    wire_put_texts(wire, exchange->cast_types);
    wire_put_number(wire, exchange->unlisted_cast_types->len);
    FOR_EACH (const Type, type, exchange->unlisted_cast_types)
        type_index_write(wire, type);
    wire_put_number(wire, exchange->declared->len);
    FOR_EACH_VALUE (const Declared, declared, exchange->declared) {
        wire_put_number(wire, declared->kind);
        wire_put_text(wire, declared->name);
        wire_put_text(wire, declared->key);
        location_write(wire, declared->location);
        wire_put_number(wire, declared->used);
        wire_put_number(wire, declared->defined);
        type_index_write(wire, declared->type);
        type_index_write(wire, declared->result);
    }
    wire_put_number(wire, exchange->copies->len);
    FOR_EACH_VALUE (const Copy, copy, exchange->copies) {
        location_write(wire, copy->location);
        wire_put_number(wire, copy->to_device);
        wire_put_number(wire, copy->whole);
        type_index_write(wire, copy->target);
        type_index_write(wire, copy->value);
        wire_put_text(wire, copy->value_name);
    }
}

void model_write(WireWriter *wire, const Model *model)
{
    wire_put_number(wire, model->types->len);
    FOR_EACH (const Type, type, model->types)
        write_type(wire, type);
    wire_put_number(wire, model->entities->len);
    FOR_EACH (const Entity, entity, model->entities)
        write_entity(wire, entity);
    write_exchange(wire, model->exchange);
}

char *model_to_line(const Model *model)
{
    WireWriter wire = wire_writer_new();
    model_write(&wire, model);
    return wire_finish(&wire);
}

Type *type_index_read(WireReader *wire, const Model *model)
{
    uint64_t index = wire_take_number(wire);
    return index && index <= model->types->len ? model->types->pdata[index - 1] : NULL;
}

Location location_read(WireReader *wire)
{
    Location location = {.file = wire_take_text(wire)};
    location.line = (unsigned)wire_take_number(wire);
    location.column = (unsigned)wire_take_number(wire);
    location.system = wire_take_number(wire);
    return location;
}

/* What has no file is not the project's. */
static Location take_location(WireReader *wire)
{
    Location location = location_read(wire);
    location.system |= !location.file;
    return location;
}

static void read_type(WireReader *wire, const Model *model, Type *type)
{
    type->kind = (TypeKind)wire_take_number(wire);
    type->encoding = (Encoding)wire_take_number(wire);
    type->name = wire_take_text(wire);
    type->size = wire_take_number(wire);
    type->align = wire_take_number(wire);
    type->declared_align = wire_take_number(wire);
    type->count = wire_take_number(wire);
    type->target = type_index_read(wire, model);
    type->hidden = wire_take_number(wire);
    type->closure = wire_take_number(wire);
    type->rebuilt = wire_take_number(wire);
    type->captures = wire_take_text(wire);
    type->location = take_location(wire);
    for (uint64_t left = wire_take_number(wire); left; left--) {
        const char *name = wire_take_text(wire);
        type_add_enumerator(type, name, (int64_t)wire_take_number(wire));
    }
    for (uint64_t left = wire_take_number(wire); left; left--) {
        Member member = {.kind = (MemberKind)wire_take_number(wire)};
        member.name = wire_take_text(wire);
        member.type = type_index_read(wire, model);
        member.bit_offset = wire_take_number(wire);
        member.bit_size = wire_take_number(wire);
        member.declared_align = wire_take_number(wire);
        member.slot_size = wire_take_number(wire);
        member.hidden = wire_take_number(wire);
        member.location = take_location(wire);
        type_add_member(type, member);
    }
}

static void read_entity(WireReader *wire, Model *model)
{
    EntityKind kind = (EntityKind)wire_take_number(wire);
    Entity *entity = model_add_entity(model, kind, wire_take_text(wire));
    entity->spelling = wire_take_text(wire);
    entity->symbol = wire_take_text(wire);
    entity->location = take_location(wire);
    entity->type = type_index_read(wire, model);
    entity->align = wire_take_number(wire);
    entity->problem = wire_take_text(wire);
    entity->emitted = wire_take_number(wire);
    entity->unscoped = wire_take_number(wire);
    entity->specialized = wire_take_number(wire);
    entity->kernel = wire_take_text(wire);
}

static void read_exchange(WireReader *wire, const Model *model, Exchange *exchange)
{
    exchange->complete = wire_take_number(wire);
    wire_take_texts(wire, exchange->host_types);
    wire_take_texts(wire, exchange->cast_types);
    for (uint64_t left = wire_take_number(wire); left; left--)
        g_ptr_array_add(exchange->unlisted_cast_types, type_index_read(wire, model));
    for (uint64_t left = wire_take_number(wire); left; left--) {
        Declared declared = {.kind = (DeclaredKind)wire_take_number(wire)};
        declared.name = wire_take_text(wire);
        declared.key = wire_take_text(wire);
        declared.location = take_location(wire);
        declared.used = wire_take_number(wire);
        declared.defined = wire_take_number(wire);
        declared.type = type_index_read(wire, model);
        declared.result = type_index_read(wire, model);
        g_array_append_val(exchange->declared, declared);
    }
    for (uint64_t left = wire_take_number(wire); left; left--) {
        Copy copy = {.location = take_location(wire)};
        copy.to_device = wire_take_number(wire);
        copy.whole = wire_take_number(wire);
        copy.target = type_index_read(wire, model);
        copy.value = type_index_read(wire, model);
        copy.value_name = wire_take_text(wire);
        g_array_append_val(exchange->copies, copy);
    }
}

Model *model_read(WireReader *wire)
{
    Model *model = model_new();
    for (uint64_t left = wire_take_number(wire); left; left--)
        model_add_type(model, TYPE_OPAQUE);
    FOR_EACH (Type, type, model->types)
        read_type(wire, model, type);
    for (uint64_t left = wire_take_number(wire); left; left--)
        read_entity(wire, model);
    read_exchange(wire, model, model->exchange);
    return model;
}

Model *model_from_line(const char *line)
{
    g_auto(WireReader) wire = wire_reader_new(line);
    g_autoptr(Model) model = model_read(&wire);
    return wire_is_used_up(&wire) ? g_steal_pointer(&model) : NULL;
}
