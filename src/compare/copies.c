/* After the sizes, a copy is judged by the numbers that land on each other. */
#include "compare/copies.h"

#include "compare/bytes.h"

#include <inttypes.h>

/* The member or element that holds this byte, which then counts from its start. NULL if that is padding, a bit-field or
 * a view of a union. */
static const Type *part_at(const Type *type, uint64_t *byte)
{
    if (type->kind == TYPE_ARRAY && type->target->size) {
        *byte %= type->target->size;
        return type_resolve(type->target);
    }
    g_autoptr(GArray) fields = type_fields(type, NULL);
    FOR_EACH_VALUE (const Field, field, fields) {
        if (field->bit_offset <= 8 * *byte && 8 * *byte < field->bit_offset + field->bit_size && !field->view_of &&
            !field->member->bit_size) {
            *byte -= field->bit_offset / 8;
            return type_resolve(field->member->type);
        }
    }
    return NULL;
}

static bool has_pointer_at(const Type *variable, uint64_t offset)
{
    const Type *part = type_resolve(variable);
    while (part && part->kind != TYPE_POINTER)
        part = part_at(part, &offset);
    return part != NULL;
}

/* The record at this offset of the variable that a host's record is meant for: one of its name, or else of its size. */
static const Type *record_meant(const Type *host, const Type *variable, uint64_t offset)
{
    const Type *same_size = NULL;
    for (const Type *part = type_resolve(variable); part; part = part_at(part, &offset)) {
        if (!type_is_record(part) || offset)
            continue;
        if (part->name && type_bare_name(part) == type_bare_name(host))
            return part;
        if (!same_size && part->size == host->size)
            same_size = part;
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
    if (copy->is_by_pointer)
        return "it is given a pointer to the variable where it needs the variable itself, and so copies nothing";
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
    if (copy->size_of_pointer && type_element(copy->value)->kind != TYPE_POINTER && size < variable->size &&
        !has_pointer_at(variable, offset))
        return intern_format("its size is that of a pointer, %" PRIu64 ", and the variable has %" PRIu64 " bytes", size,
                             variable->size);
    const Type *array = type_resolve(copy->value);
    if (copy->whole && array->kind == TYPE_ARRAY && array->size == variable->size && size == array->count &&
        size < array->size && copy->size_is_count)
        return intern_format("its size, %" PRIu64 ", counts the elements of %s, which has %" PRIu64 " bytes", size,
                             value_label(copy), array->size);
    return NULL;
}

/* Words of two widths are a way to move bits. But one element is meant for one if both ends have as many, and so it is
 * if wide ones fill only a part of the variable. */
static bool is_element_for_element(const Copy *copy, const Type *variable)
{
    const Type *ours = type_element(copy->value), *theirs = type_element(variable);
    if (ours->kind != TYPE_SCALAR || theirs->kind != TYPE_SCALAR || theirs->size == 1)
        return false;
    bool is_partial = copy->size != COPY_UNKNOWN && (uint64_t)copy->size < variable->size;
    return (copy->whole && copy->value->size / ours->size == variable->size / theirs->size) ||
           (is_partial && (ours->size > theirs->size || (uint64_t)copy->size % theirs->size));
}

static CopyFault number_fault(const Copy *copy, const Type *variable, uint64_t offset)
{
    Type *element = (Type *)copy->value;
    while (type_resolve(element)->kind == TYPE_ARRAY)
        element = type_resolve(element)->target;
    uint64_t length = copy->size == COPY_UNKNOWN ? element->size : (uint64_t)copy->size;
    Type copied = {.kind = TYPE_ARRAY, .target = element, .count = (length + element->size - 1) / element->size};
    copied.size = copied.count * element->size;
    Tolerance tolerance = tolerance_of(CROSSING_COPY);
    if (is_element_for_element(copy, variable))
        tolerance.regrouping = REGROUP_NEVER;
    g_autoptr(ByteWalk) walk = byte_walk_new(tolerance, variable);
    BytesVerdict verdict = byte_walk_type(walk, &copied, offset, USED_WHOLE);
    uint64_t byte = verdict.walked.start / 8 - offset;
    if (verdict.outcome == BYTES_TOO_MANY)
        return (CopyFault){.problem.reason = "its two ends have too many members to compare by their bytes"};
    if (verdict.outcome == BYTES_AGREE || byte >= length)
        return (CopyFault){0};
    const char *where = byte ? intern_format("at byte %" PRIu64 ", ", byte) : "";
    return (CopyFault){.text = intern_format("%s%s holds '%s' where the variable holds '%s'", where, value_label(copy),
                                             type_spelling(verdict.walked.type), type_spelling(verdict.found.type)),
                       .only_narrows = copy->to_device && copy->whole && type_is_integer(copy->value) &&
                                       type_is_integer(type_element(variable)) && length == variable->size &&
                                       length == type_element(variable)->size};
}

/* Two records are compared member by member if they are meant as one: by their names, or by those of their members. */
static const Type *counterpart_of(const Type *host, const Type *variable, uint64_t offset)
{
    const Type *element = type_element(variable);
    if (!type_is_record(host))
        return host->kind == element->kind && (host->kind == TYPE_ENUM || host->kind == TYPE_POINTER) ? element : NULL;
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
    if (copy->may_run_on && sized.size > (int64_t)copy->value->size)
        sized.value = NULL;
    copy = &sized;
    CopyFault fault = {.text = size_fault(copy, variable)};
    const Type *element = copy->value ? type_element(copy->value) : NULL;
    if (!fault.text && !element && !copy->may_run_on && type_element(variable)->size > 1)
        fault.problem = (Problem){"what the host's pointer points to is not known",
                                  .help = "give the pointer its type, in its declaration or by a cast at the copy"};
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
    return (CopyFault){.text = intern_format("%s holds '%s' where the variable holds '%s', and %s", value_label(copy),
                                             type_spelling(element), type_spelling(counterpart), mismatch.text),
                       .mismatch = mismatch};
}
