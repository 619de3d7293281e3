#include "compare/bytes.h"

#include "compare/padding.h"

/* Arrays that repeat in step cost one turn, so only trees of records with other names on each side come near. */
enum { MOST_STEPS = 1 << 20 };

Tolerance tolerance_of(CrossingKind kind)
{
    static const Tolerance tolerances[] = {
        /* Each side may spell one member in its own way. */
        [CROSSING_TYPE] = {REGROUP_ALWAYS, .padding_is_data = true, .bytes_may_be_absent = true},
        /* People copy a part of a variable, an array into a struct and a struct into an array, all rightly. */
        [CROSSING_COPY] = {REGROUP_UNSIGNED, .may_be_absent = true, .padding_is_data = true},
        [CROSSING_BLOCK] = {.regrouping = REGROUP_NUMBERS},
    };
    return tolerances[kind];
}

struct ByteWalk {
    Tolerance tolerance;
    const Type *whole;
    GHashTable *fields; /* a record -> its Fields */
    GArray *found;      /* Piece: what the last look-up gave */
    GArray *arrays;     /* Piece: the arrays that it went through, the outermost first */
    unsigned steps;
};

ByteWalk *byte_walk_new(Tolerance tolerance, const Type *whole)
{
    ByteWalk walk = {.tolerance = tolerance,
                     .whole = whole,
                     .fields = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                     .found = g_array_new(false, false, sizeof(Piece)),
                     .arrays = g_array_new(false, false, sizeof(Piece))};
    return g_memdup2(&walk, sizeof walk);
}

void byte_walk_free(ByteWalk *walk)
{
    g_hash_table_unref(walk->fields);
    g_array_unref(walk->found);
    g_array_unref(walk->arrays);
    g_free(walk);
}

static const GArray *fields_of(ByteWalk *walk, const Type *record)
{
    if (!g_hash_table_contains(walk->fields, record))
        g_hash_table_insert(walk->fields, (void *)record, type_fields(record, NULL));
    return g_hash_table_lookup(walk->fields, record);
}

static Piece piece_of_type(Piece outer, const Type *type, uint64_t start)
{
    for (; type->kind == TYPE_TYPEDEF; type = type->target)
        outer.is_count |= text_matches(type->name, "\\b(s?size|ptrdiff)_t\\z");
    outer.type = type;
    outer.start = start;
    outer.bits = 8 * type->size;
    return outer;
}

static Piece piece_of_field(Piece record, const Field *field)
{
    const Member *member = field->member;
    Piece piece = piece_of_type(record, member->type, record.start + field->bit_offset);
    piece.bits = field->bit_size;
    piece.is_bit_field = member->bit_size != 0;
    piece.is_padding |= !member->used && name_may_be_padding(field->name);
    if (!piece.location.file && !member->location.system)
        piece.location = member->location;
    return piece;
}

static uint64_t bit_stride(const Type *array)
{
    return 8 * (array->stride ? array->stride : array->target->size);
}

static Piece piece_of_element(Piece array, uint64_t index)
{
    Piece piece = piece_of_type(array, array.type->target, array.start + index * bit_stride(array.type));
    piece.is_storage = array.type->kind == TYPE_ARRAY && piece.type->kind != TYPE_STRUCT && piece.type->size == 1;
    return piece;
}

static bool has_elements(const Type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR;
}

static uint64_t common_multiple(uint64_t a, uint64_t b)
{
    uint64_t divisor = a;
    for (uint64_t rest = b; rest;) {
        uint64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return a / divisor * b;
}

/* Adds the numbers that hold the bit: one for each view of a union. */
static void find_pieces(ByteWalk *walk, Piece at, uint64_t bit)
{
    walk->steps++;
    if (has_elements(at.type)) {
        uint64_t stride = bit_stride(at.type), index = stride ? (bit - at.start) / stride : 0;
        if (!stride || (at.type->kind == TYPE_ARRAY && at.type->count && index >= at.type->count))
            return;
        g_array_append_val(walk->arrays, at);
        at.is_padding |= at.type->kind == TYPE_VECTOR && index >= at.type->count;
        find_pieces(walk, piece_of_element(at, index), bit);
    } else if (type_is_record(at.type)) {
        FOR_EACH_VALUE (const Field, field, fields_of(walk, at.type))
            if (bit - at.start >= field->bit_offset && bit - at.start - field->bit_offset < field->bit_size &&
                walk->steps < MOST_STEPS)
                find_pieces(walk, piece_of_field(at, field), bit);
    } else if (bit - at.start < at.bits) {
        g_array_append_val(walk->found, at);
    }
}

static const GArray *pieces_at(ByteWalk *walk, uint64_t bit)
{
    g_array_set_size(walk->found, 0);
    g_array_set_size(walk->arrays, 0);
    find_pieces(walk, piece_of_type((Piece){0}, walk->whole, 0), bit);
    return walk->found;
}

static bool holds_anything(const Piece *piece)
{
    const Type *type = piece->type;
    return piece->is_storage || type->kind == TYPE_OPAQUE ||
           (type->kind == TYPE_SCALAR && type->encoding == ENCODING_RAW);
}

/* C has no type for a half, or for a float of 8 bits, so hosts keep those in integers. */
static bool is_floating(const Piece *piece)
{
    return piece->type->encoding == ENCODING_FLOAT && piece->type->size > 2;
}

static bool is_bool(const Type *type)
{
    return type->name == intern("bool") || type->name == intern("_Bool");
}

static bool may_regroup(Regrouping regrouping, const Piece *a, const Piece *b)
{
    bool counts = a->is_count || b->is_count;
    switch (regrouping) {
    case REGROUP_UNSIGNED:
        return MIN(a->type->size, b->type->size) == 1 ||
               (!counts && a->type->encoding != ENCODING_SIGNED && b->type->encoding != ENCODING_SIGNED);
    case REGROUP_NUMBERS:
        return !counts && !is_bool(a->type) && !is_bool(b->type);
    default:
        return regrouping == REGROUP_ALWAYS;
    }
}

static BytesOutcome outcome_of(const Tolerance *tolerance, const Piece *walked, const Piece *found)
{
    if (found->is_padding)
        return tolerance->padding_is_data ? BYTES_AGREE : BYTES_ABSENT;
    if (holds_anything(walked) || holds_anything(found))
        return BYTES_AGREE;
    if (walked->start == found->start && walked->bits == found->bits)
        return is_floating(walked) == is_floating(found) ? BYTES_AGREE : BYTES_OTHER_KIND;
    if (is_floating(walked) || is_floating(found))
        return BYTES_OTHER_WIDTH;
    if (walked->is_bit_field || found->is_bit_field)
        return BYTES_AGREE;
    return may_regroup(tolerance->regrouping, walked, found) ? BYTES_AGREE : BYTES_OTHER_WIDTH;
}

static BytesVerdict walk_number(ByteWalk *walk, Piece number)
{
    BytesVerdict verdict = {.walked = number};
    for (uint64_t bit = number.start; bit < number.start + number.bits && !verdict.outcome;) {
        const GArray *pieces = pieces_at(walk, bit);
        verdict.outcome = !pieces->len && walk->tolerance.may_be_absent ? BYTES_AGREE : BYTES_ABSENT;
        FOR_EACH_VALUE (const Piece, piece, pieces) {
            BytesOutcome outcome = outcome_of(&walk->tolerance, &number, piece);
            if (outcome < verdict.outcome) {
                verdict.outcome = outcome;
                verdict.found = *piece;
            }
        }
        bit = MAX(round_up(bit + 1, pieces->len ? 1 : 8), verdict.found.start + verdict.found.bits);
    }
    if (walk->steps >= MOST_STEPS)
        verdict.outcome = BYTES_TOO_MANY;
    return verdict;
}

/* It may be storage for anything, but not for nothing. */
static BytesVerdict walk_storage(ByteWalk *walk, Piece array)
{
    for (uint64_t bit = array.start; bit < array.start + array.bits; bit += 8)
        if (pieces_at(walk, bit)->len)
            return (BytesVerdict){0};
    return (BytesVerdict){.outcome = array.bits ? BYTES_ABSENT : BYTES_AGREE, .walked = array};
}

static BytesVerdict walk_piece(ByteWalk *walk, Piece piece, unsigned used);

/* Once both sides have shown all that repeats in their arrays, the rest holds nothing new. This gives the element at
 * which the other side's array ends then, and else `index`. */
static uint64_t skip_repeats(ByteWalk *walk, Piece array, uint64_t index)
{
    uint64_t stride = bit_stride(array.type), bit = array.start + index * stride;
    if (!pieces_at(walk, bit)->len && index && bit >= 8 * walk->whole->size)
        return array.type->count;
    FOR_EACH_VALUE (const Piece, other, walk->arrays)
        if (bit - MAX(array.start, other->start) >= common_multiple(stride, bit_stride(other->type)))
            return MAX(index, (other->start + other->bits - array.start) / stride);
    return index;
}

static BytesVerdict walk_elements(ByteWalk *walk, Piece array, unsigned used)
{
    const Type *type = array.type;
    if (walk->tolerance.bytes_may_be_absent && piece_of_element(array, 0).is_storage)
        return walk_storage(walk, array);
    BytesVerdict verdict = {0};
    uint64_t count = type->resizable ? 1 : type->count;
    for (uint64_t i = 0; i < count && bit_stride(type) && !verdict.outcome; i++) {
        if (type->kind == TYPE_VECTOR && used != USED_WHOLE && !(used & 1U << i))
            continue;
        if (type->kind == TYPE_ARRAY)
            i = MIN(skip_repeats(walk, array, i), count - 1);
        verdict = walk_piece(walk, piece_of_element(array, i), USED_WHOLE);
    }
    return verdict;
}

static BytesVerdict walk_view(ByteWalk *walk, Piece record, const Field *field)
{
    return walk_piece(walk, piece_of_field(record, field), field->member->used ? field->member->used : USED_WHOLE);
}

static BytesVerdict walk_field(ByteWalk *walk, Piece record, const GArray *fields, const Field *field)
{
    BytesVerdict verdict = walk_view(walk, record, field);
    if (!verdict.outcome || !field->view_of)
        return verdict;
    FOR_EACH_VALUE (const Field, view, fields) {
        bool overlaps = view->bit_offset < field->bit_offset + field->bit_size &&
                        field->bit_offset < view->bit_offset + view->bit_size;
        if (view != field && view->view_of == field->view_of && overlaps && !walk_view(walk, record, view).outcome)
            return (BytesVerdict){0};
    }
    return verdict;
}

/* Of a shader's struct only the members that it uses count, unless it uses none. */
static BytesVerdict walk_record(ByteWalk *walk, Piece record)
{
    const GArray *fields = fields_of(walk, record.type);
    bool any_used = false;
    FOR_EACH_VALUE (const Field, field, fields)
        any_used |= field->member->used != 0;
    BytesVerdict verdict = {0};
    FOR_EACH_VALUE (const Field, field, fields)
        if (!verdict.outcome && (field->member->used || !any_used))
            verdict = walk_field(walk, record, fields, field);
    return verdict;
}

static BytesVerdict walk_piece(ByteWalk *walk, Piece piece, unsigned used)
{
    if (++walk->steps >= MOST_STEPS)
        return (BytesVerdict){.outcome = BYTES_TOO_MANY, .walked = piece};
    if (piece.is_padding)
        return (BytesVerdict){0};
    if (has_elements(piece.type))
        return walk_elements(walk, piece, used);
    return type_is_record(piece.type) ? walk_record(walk, piece) : walk_number(walk, piece);
}

BytesVerdict byte_walk_type(ByteWalk *walk, const Type *type, uint64_t offset, unsigned used)
{
    return walk_piece(walk, piece_of_type((Piece){0}, type, 8 * offset), used);
}

BytesVerdict byte_walk_field(ByteWalk *walk, const GArray *fields, const Field *field)
{
    return walk_field(walk, (Piece){0}, fields, field);
}
