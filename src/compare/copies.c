/* People copy a part of a variable, an array into a struct and a struct into an array, all rightly. So after the
 * sizes, a copy is judged by the numbers that land on each other. */
#include "compare/copies.h"

#include <inttypes.h>

/* Arrays repeat, so the start of a long copy stands for the rest. */
enum { MOST_BYTES = 4096 };

/* A part of a type. */
typedef struct {
    const Type *type;
    uint64_t start;
} Part;

/* The member or element that holds this byte. It has no type if that is padding, a bit-field or a view of a union. */
static Part part_at(const Type *type, uint64_t byte)
{
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR) {
        uint64_t size = type->target->size;
        bool inside = size && (!type->count || byte / size < type->count);
        return inside ? (Part){type_resolve(type->target), byte - byte % size} : (Part){0};
    }
    g_autoptr(GArray) fields = type_fields(type, NULL);
    FOR_EACH_VALUE (const Field, field, fields)
        if (field->bit_offset <= 8 * byte && 8 * byte < field->bit_offset + field->bit_size && !field->view_of &&
            !field->member->bit_size)
            return (Part){type_resolve(field->member->type), field->bit_offset / 8};
    return (Part){0};
}

static bool has_parts(const Type *type)
{
    return type_is_record(type) || type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR;
}

/* The number, enum or pointer that holds this byte. */
static Part number_at(const Type *type, uint64_t byte)
{
    Part found = {type_resolve(type), 0};
    while (found.type && has_parts(found.type)) {
        Part inner = part_at(found.type, byte - found.start);
        found = (Part){inner.type, found.start + inner.start};
    }
    return found;
}

/* The record at this offset of the variable that a host's record is meant for: one of its name, or else of its size,
 * or else the variable's element if the copy is of one whole element. */
static const Type *record_meant(const Type *host, const Type *variable, uint64_t offset)
{
    const Type *same_size = NULL;
    for (Part part = {type_resolve(variable), 0}; part.type && has_parts(part.type);) {
        if (type_is_record(part.type) && part.start == offset) {
            if (part.type->name && type_bare_name(part.type) == type_bare_name(host))
                return part.type;
            if (!same_size && part.type->size == host->size)
                same_size = part.type;
        }
        Part inner = part_at(part.type, offset - part.start);
        part = (Part){inner.type, part.start + inner.start};
    }
    return same_size;
}

static const char *value_label(const Copy *copy)
{
    return copy->value_name ? intern_format("'%s'", copy->value_name) : "the host's value";
}

/* NULL if the size fits both ends. */
static const char *size_fault(const Copy *copy, const Type *variable)
{
    uint64_t size = (uint64_t)copy->size, offset = (uint64_t)MAX(copy->offset, 0);
    if (copy->size == COPY_UNKNOWN)
        return NULL;
    if (variable->size && offset + size > variable->size)
        return intern_format("it copies %" PRIu64 " bytes%s, and the variable has %" PRIu64, size,
                             offset ? intern_format(" at offset %" PRIu64, offset) : "", variable->size);
    if (!copy->value)
        return NULL;
    if (copy->whole && size > copy->value->size)
        return intern_format("it copies %" PRIu64 " bytes, and %s has %" PRIu64, size, value_label(copy),
                             copy->value->size);
    const Type *first = number_at(variable, offset).type;
    if (copy->size_of_pointer && type_element(copy->value)->kind != TYPE_POINTER && size < variable->size && first &&
        first->kind != TYPE_POINTER)
        return intern_format("its size is that of a pointer, %" PRIu64 ", and the variable has %" PRIu64 " bytes", size,
                             variable->size);
    const Type *array = type_resolve(copy->value);
    if (copy->whole && array->kind == TYPE_ARRAY && array->size == variable->size && size == array->count &&
        size < array->size && !copy->size_has_sizeof)
        return intern_format("its size, %" PRIu64 ", counts the elements of %s, which has %" PRIu64 " bytes", size,
                             value_label(copy), array->size);
    return NULL;
}

/* Bytes are storage for anything, and unsigned words of two widths are a way to move bits, as hashes do. */
static bool numbers_clash(const Type *host, const Type *device, bool as_many)
{
    if (host->kind == TYPE_OPAQUE || device->kind == TYPE_OPAQUE || host->size == 1 || device->size == 1)
        return false;
    if (type_is_floating(host) || type_is_floating(device))
        return host->size != device->size || type_is_floating(host) != type_is_floating(device);
    bool counts = host->encoding == ENCODING_SIGNED || device->encoding == ENCODING_SIGNED;
    return host->size != device->size && (counts || as_many);
}

static CopyFault number_fault(const Copy *copy, const Type *variable, uint64_t offset)
{
    const Type *element = type_element(copy->value), *target = type_element(variable);
    uint64_t length = copy->size == COPY_UNKNOWN ? element->size : (uint64_t)copy->size;
    bool as_many = copy->whole && target->size && copy->value->size / element->size == variable->size / target->size;
    for (uint64_t byte = 0; byte < MIN(length, MOST_BYTES);) {
        Part ours = number_at(element, byte % element->size), theirs = number_at(variable, offset + byte);
        if (!ours.type || !theirs.type) {
            byte++;
            continue;
        }
        if (numbers_clash(ours.type, theirs.type, as_many)) {
            const char *where = byte ? intern_format("at byte %" PRIu64 ", ", byte) : "";
            return (CopyFault){.text = intern_format("%s%s holds '%s' where the variable holds '%s'", where,
                                                     value_label(copy), type_spelling(ours.type),
                                                     type_spelling(theirs.type))};
        }
        byte += MAX(ours.start + ours.type->size - byte % element->size, 1);
    }
    return (CopyFault){0};
}

/* Two records are compared member by member if they are meant as one: by their names, or by those of their members. */
static const Type *counterpart_of(const Type *host, const Type *variable, uint64_t offset)
{
    const Type *element = type_element(variable);
    if (!type_is_record(host))
        return !has_parts(host) && host->kind == element->kind && host->kind != TYPE_SCALAR ? element : NULL;
    const Type *meant = record_meant(host, variable, offset);
    if (meant && type_bare_name(meant) == type_bare_name(host))
        return meant;
    bool at_element = type_is_record(element) && element->size && offset % element->size == 0;
    if (!meant && at_element)
        meant = element;
    return meant && types_share_member_names(host, meant) ? meant : NULL;
}

CopyFault copy_find_fault(const Copy *copy, const Type *variable, const char *host_name, const char *device_name)
{
    Copy sized = *copy;
    if (copy->size == COPY_ALL)
        sized.size = (int64_t)variable->size;
    copy = &sized;
    CopyFault fault = {.text = size_fault(copy, variable)};
    const Type *element = copy->value ? type_element(copy->value) : NULL;
    if (fault.text || !element || !element->size)
        return fault;
    /* An offset that is not known falls on some element of an array. In a struct it may mean any member. */
    const Type *target = type_element(variable);
    if (copy->offset == COPY_UNKNOWN && type_is_record(target) && type_bare_name(target) != type_bare_name(element))
        return fault;
    uint64_t offset = (uint64_t)MAX(copy->offset, 0);
    const Type *counterpart = counterpart_of(element, variable, offset);
    if (!counterpart)
        return number_fault(copy, variable, offset);
    Mismatch mismatch = mismatch_find(element, counterpart, host_name, device_name);
    /* One struct may fill the start of a longer one. */
    bool is_start = mismatch.rule == RULE_SIZE && !mismatch.pointed_to && element->size < counterpart->size &&
                    type_bare_name(element) != type_bare_name(counterpart) && type_resolve(variable) == counterpart &&
                    type_member_count(counterpart) && type_member_at(counterpart, 0)->kind == MEMBER_BASE;
    if (!mismatch.text || is_start)
        return fault;
    return (CopyFault){intern_format("%s holds '%s' where the variable holds '%s', and %s", value_label(copy),
                                     type_spelling(element), type_spelling(counterpart), mismatch.text),
                       mismatch};
}
