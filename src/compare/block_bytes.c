#include "compare/block_bytes.h"

/* Of a long array, the first elements and the last stand for all. */
enum { LEADING_ELEMENTS = 4 };

/* A number of the host's. */
typedef struct {
    const Type *type;
    uint64_t offset;
    bool is_padding;
    Location location;
} Number;

/* Adds the numbers that hold the byte: one for each view of a union. */
static void find_numbers(Number at, uint64_t byte, GArray *found)
{
    const Type *type = at.type = type_resolve(at.type);
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR) {
        uint64_t stride = type->target->size, index = stride ? (byte - at.offset) / stride : 0;
        at.type = type->target;
        at.offset += index * stride;
        if (stride && (index < type->count || !type->count))
            find_numbers(at, byte, found);
        return;
    }
    if (!type_is_record(type)) {
        g_array_append_val(found, at);
        return;
    }
    g_autoptr(GArray) fields = type_fields(type, NULL);
    FOR_EACH_VALUE (const Field, field, fields) {
        const Member *member = field->member;
        Number inner = {member->type, at.offset + field->bit_offset / 8,
                        at.is_padding || (field->name && name_is_padding(field->name)),
                        at.location.file || member->location.system ? at.location : member->location};
        uint64_t size = member->bit_size ? member->type->size : field->bit_size / 8;
        if (member->bit_size)
            inner.offset -= inner.offset % MAX(size, 1);
        if (inner.offset <= byte && byte < inner.offset + size)
            find_numbers(inner, byte, found);
    }
}

static GArray *numbers_at(const Type *host, uint64_t byte)
{
    GArray *found = g_array_new(false, false, sizeof(Number));
    find_numbers((Number){.type = host}, byte, found);
    return found;
}

static bool is_bool(const Type *type)
{
    return type->name && (g_str_equal(type->name, "bool") || g_str_equal(type->name, "_Bool"));
}

/* Four bytes, or two halves, may make up a word. */
static bool is_filled_with_parts(const Type *host, uint64_t offset, uint64_t size)
{
    for (uint64_t byte = offset; byte < offset + size; byte++) {
        g_autoptr(GArray) numbers = numbers_at(host, byte);
        bool filled = false;
        FOR_EACH_VALUE (const Number, number, numbers)
            filled |= number->type->encoding != ENCODING_FLOAT || number->type->size == 2;
        if (!filled)
            return false;
    }
    return true;
}

static BytesOutcome outcome_of(const Type *host, const Number *number, uint64_t offset, const Type *scalar)
{
    const Type *type = number->type;
    bool host_is_float = type->encoding == ENCODING_FLOAT, shader_is_float = scalar->encoding == ENCODING_FLOAT;
    if (number->offset == offset && type->size == scalar->size) {
        /* C has no type for a half, or for a float of 8 bits. */
        bool holds_small_float = shader_is_float && scalar->size <= 2;
        return host_is_float == shader_is_float || holds_small_float ? BYTES_AGREE : BYTES_OTHER_KIND;
    }
    /* A uint64_t is a uvec2, and a uint32_t may pack two halves. */
    if (type->size > scalar->size)
        return !host_is_float && (!shader_is_float || scalar->size <= 2) ? BYTES_AGREE : BYTES_OTHER_WIDTH;
    bool may_be_part = !is_bool(type) && (!shader_is_float || type->size == 1);
    return may_be_part && is_filled_with_parts(host, offset, scalar->size) ? BYTES_AGREE : BYTES_OTHER_WIDTH;
}

static BytesVerdict compare_scalar(const Type *host, uint64_t offset, const Type *scalar, bool has_partner)
{
    g_autoptr(GArray) numbers = numbers_at(host, offset);
    BytesVerdict best = {.outcome = BYTES_ABSENT, .shader_size = scalar->size};
    FOR_EACH_VALUE (const Number, number, numbers) {
        BytesOutcome outcome = has_partner ? BYTES_AGREE : BYTES_ABSENT;
        if (!number->is_padding)
            outcome = outcome_of(host, number, offset, scalar);
        if (outcome < best.outcome)
            best = (BytesVerdict){outcome, number->type->size, scalar->size, number->type->encoding == ENCODING_FLOAT,
                                  number->location};
    }
    return best;
}

BytesVerdict block_bytes_compare(const Type *host, uint64_t offset, const Type *shader, unsigned components,
                                 bool has_partner)
{
    if (shader->kind == TYPE_SCALAR)
        return compare_scalar(host, offset, shader, has_partner);
    BytesVerdict verdict = {.outcome = BYTES_AGREE};
    /* If the shader uses none of a struct's members, they are all compared, and the caller only warns. */
    bool any_used = false;
    FOR_EACH_VALUE (const Member, member, shader->members)
        any_used |= member->used != 0;
    FOR_EACH_VALUE (const Member, member, shader->members)
        if (!verdict.outcome && !name_is_padding(member->name) && (member->used || !any_used))
            verdict = block_bytes_compare(host, offset + member->bit_offset / 8, member->type,
                                          any_used ? member->used : USED_WHOLE, has_partner);
    uint64_t count = shader->resizable ? 1 : shader->count;
    for (uint64_t i = 0; i < count && !verdict.outcome; i++) {
        if (shader->kind == TYPE_VECTOR && !(components & 1U << i))
            continue;
        if (shader->kind == TYPE_ARRAY && i == LEADING_ELEMENTS)
            i = count - 1;
        uint64_t stride = shader->kind == TYPE_ARRAY ? shader->stride : shader->target->size;
        verdict = block_bytes_compare(host, offset + i * stride, shader->target, USED_WHOLE, has_partner);
    }
    return verdict;
}
