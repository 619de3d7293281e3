#include "compare/block_difference.h"

#include "compare/block_members.h"
#include "compare/bytes.h"

#include <inttypes.h>

/* Beyond so many, a struct that differs is not compared again where it is held once more. */
enum { MOST_DIFFERENCES = 1024 };

/* A member of the shader, and where the comparison stands. */
typedef struct {
    BlockDifferences *result;
    GHashTable *agreeing;  /* the pairs of records that were found to agree */
    BlockDifference blank; /* what any difference that is found here has */
    uint64_t offset;       /* in the host's record */
    unsigned components;   /* those that are used, if it is a vector */
} MemberPlace;

static void add(const MemberPlace *place, Rule rule, uint64_t host, uint64_t shader)
{
    BlockDifference difference = place->blank;
    difference.rule = rule;
    difference.host = host;
    difference.shader = shader;
    g_array_append_val(place->result->differences, difference);
}

/* `partner` is the type of the host's member of the same name, or NULL. Padding that the host declares after that may
 * complete it: a vec3 and a float for a vec4. */
static void compare_bytes(MemberPlace place, const Type *partner, const Type *shader)
{
    Tolerance tolerance = tolerance_of(CROSSING_BLOCK);
    tolerance.padding_is_data = partner != NULL;
    g_autoptr(ByteWalk) walk = byte_walk_new(tolerance, place.blank.host_record);
    BytesVerdict verdict = byte_walk_type(walk, shader, place.offset, place.components);
    const Piece *host = &verdict.found;
    place.blank.host_is_float = host->type && host->type->encoding == ENCODING_FLOAT;
    place.blank.is_absent = verdict.outcome == BYTES_ABSENT;
    if (!partner && host->location.file)
        place.blank.location = host->location;
    if (verdict.outcome == BYTES_OTHER_KIND)
        add(&place, RULE_REPRESENTATION, 0, 0);
    else if (verdict.outcome == BYTES_TOO_MANY)
        add(&place, RULE_PARTLY_CHECKED, 0, 0);
    else if (verdict.outcome == BYTES_ABSENT && !partner && !host->type)
        add(&place, RULE_MEMBER_MISSING, 0, 0);
    else if (verdict.outcome != BYTES_AGREE && partner && partner->size != shader->size)
        add(&place, RULE_MEMBER_SIZE, partner->size, shader->size);
    else if (verdict.outcome != BYTES_AGREE)
        add(&place, RULE_MEMBER_SIZE, host->bits / 8, verdict.walked.bits / 8);
}

static void compare_values(MemberPlace place, const Type *host, const Type *shader);

/* The bytes that hold data, without the gaps of an array or a matrix. */
static uint64_t packed_size(const Type *shader)
{
    return shader->kind == TYPE_ARRAY ? shader->count * packed_size(shader->target) : shader->size;
}

/* Whether the host has the same bytes in elements of another size: float[16] for a mat4, or float[12] for a mat3. */
static bool is_regrouped(const Type *host, const Type *shader)
{
    const Type *element = type_resolve(host->target);
    if (shader->target->kind == TYPE_STRUCT)
        return !type_is_record(element) && host->size >= shader->size;
    if (host->count == shader->count && !shader->matrix)
        return false;
    if (host->size == shader->size)
        return true;
    /* A longer array of the same elements is no regrouping, and nor is a mat4 for a mat3. */
    if (element->size == packed_size(shader->target) || (shader->matrix && element->kind != TYPE_SCALAR))
        return false;
    return host->size > shader->size || packed_size(shader->target) == shader->stride;
}

static void compare_arrays(MemberPlace place, const Type *host, const Type *shader)
{
    uint64_t stride = host->target->size;
    if (stride != shader->stride && is_regrouped(host, shader)) {
        compare_bytes(place, host, shader);
        return;
    }
    /* Of float[9] for a mat3, three make a column. */
    bool flat = type_resolve(host->target)->kind == TYPE_SCALAR && shader->target->kind != TYPE_SCALAR &&
                stride < packed_size(shader->target);
    if (flat) {
        add(&place, RULE_STRIDE, packed_size(shader->target), shader->stride);
        return;
    }
    MemberPlace element = place;
    element.components = USED_WHOLE;
    if (!shader->matrix) {
        element.blank.path = intern_format("%s[0]", place.blank.path);
        element.blank.host_path = intern_format("%s[0]", place.blank.host_path);
    }
    if (stride != shader->stride && shader->count != 1)
        add(&place, RULE_STRIDE, stride, shader->stride);
    else if (host->count && host->count < shader->count && !shader->resizable)
        add(&place, RULE_MEMBER_SIZE, host->size, shader->size);
    /* The elements of a smaller stride are too short as well, which is no second fault. */
    if (stride >= shader->stride || shader->count == 1 || shader->target->kind == TYPE_STRUCT)
        compare_values(element, host->target, shader->target);
}

/* Floats held against floats agree wherever they lie. But a vec3 that starts inside one vector of the host's and ends
 * in the next is that vector, moved. Returns that field, or NULL. */
static const Field *field_straddled(const GArray *fields, uint64_t offset, const Type *shader)
{
    const Field *straddled = NULL;
    FOR_EACH_VALUE (const Field, field, fields) {
        uint64_t start = field->bit_offset / 8, size = field->bit_size / 8;
        /* Another view of a union may be the one that is meant. */
        if (start == offset)
            return NULL;
        if (shader->kind != TYPE_SCALAR && size == shader->size && start < offset && offset < start + size &&
            !name_is_padding(field->name))
            straddled = field;
    }
    return straddled;
}

/* After `float zoom[3]` for a vec2, the shader's next member starts inside the host's `zoom`. If it also ends outside,
 * or the host's next member has its name in short, that one is its partner, moved. Else it is a vec4's last part. */
static const Field *field_pushed_on(const GArray *fields, const Type *record, const Member *member, uint64_t offset)
{
    const Field *longer = member > type_member_at(record, 0) ? block_partner(fields, record, member - 1) : NULL;
    if (!longer || longer == &g_array_index(fields, Field, fields->len - 1) || longer->view_of)
        return NULL;
    uint64_t end = (longer->bit_offset + longer->bit_size) / 8;
    const Field *next = longer + 1;
    if (offset <= longer->bit_offset / 8 || offset >= end || !next->name || name_is_padding(next->name) ||
        next->bit_size != 8 * member->type->size)
        return NULL;
    return offset + member->type->size > end || name_abbreviates(next->name, member->name) ? next : NULL;
}

static const char *path_below(const char *outer, const char *name)
{
    return outer ? intern_format("%s.%s", outer, name) : name;
}

static void compare_records(MemberPlace outer, const Type *host, const Type *shader, uint64_t start)
{
    g_autoptr(GArray) fields = block_host_fields(host, shader);
    FOR_EACH_VALUE (const Member, member, shader->members) {
        const Field *partner = block_partner(fields, shader, member);
        uint64_t offset = member->bit_offset / 8;
        /* What follows the host's struct in a buffer is paired by itself. */
        if (member_is_padding(member) || (!partner && member->type->resizable && offset >= start + host->size))
            continue;
        const char *name = member->name ? member->name : intern_format("(at %" PRIu64 ")", offset);
        MemberPlace place = {outer.result,
                             outer.agreeing,
                             {.used = outer.blank.used && member->used,
                              .path = path_below(outer.blank.path, name),
                              .host_record = host,
                              .shader_record = shader,
                              .location = outer.blank.location},
                             offset - start,
                             member->used ? member->used : USED_WHOLE};
        if (!partner)
            partner = field_straddled(fields, place.offset, member->type);
        if (!partner)
            partner = field_pushed_on(fields, shader, member, place.offset);
        if (!partner) {
            FOR_EACH_VALUE (const Field, field, fields)
                if (field->name && field->bit_offset == 8 * place.offset && !name_is_padding(field->name))
                    place.blank.host_path = path_below(outer.blank.host_path, field->name);
            compare_bytes(place, NULL, member->type);
            continue;
        }
        place.blank.host_path = path_below(outer.blank.host_path, partner->name);
        if (partner->member->location.file && !partner->member->location.system)
            place.blank.location = partner->member->location;
        if (partner->bit_offset / 8 != place.offset)
            add(&place, RULE_OFFSET, start + partner->bit_offset / 8, offset);
        place.offset = partner->bit_offset / 8;
        compare_values(place, partner->member->type, member->type);
    }
}

/* A bool is true if any of its bytes is set, and a number has its low bytes first. So a narrow one is right if the
 * host has declared, and so can clear, the bytes after it. */
static bool is_padded_by_hand(const MemberPlace *place, const Type *host, const Type *shader)
{
    g_autoptr(GArray) fields = type_fields(place->blank.host_record, NULL);
    uint64_t end = place->offset + host->size;
    FOR_EACH_VALUE (const Field, field, fields)
        if (field->bit_offset == 8 * end && name_is_padding(field->name))
            end += field->bit_size / 8;
    return host->size < shader->size && end >= place->offset + shader->size && host->encoding != ENCODING_FLOAT &&
           shader->encoding != ENCODING_FLOAT;
}

/* A struct that is held twice at each level is compared once. */
static void compare_inner(MemberPlace place, const Type *host, const Type *shader)
{
    void *key = (void *)intern_format("%p %p", (const void *)host, (const void *)shader);
    unsigned known = place.result->differences->len;
    if (g_hash_table_contains(place.agreeing, key))
        return;
    compare_records(place, host, shader, 0);
    InnerPair pair = {host, shader, place.result->differences->len > known};
    g_array_append_val(place.result->inner, pair);
    if (!pair.differs || known > MOST_DIFFERENCES)
        g_hash_table_add(place.agreeing, key);
}

static void compare_values(MemberPlace place, const Type *host, const Type *shader)
{
    host = type_resolve(host);
    const Type *array = block_host_array(host);
    bool is_number = host->kind == TYPE_SCALAR || host->kind == TYPE_ENUM;
    if (shader->kind == TYPE_ARRAY && array) {
        compare_arrays(place, array, shader);
    } else if (shader->kind == TYPE_ARRAY && (shader->resizable || shader->count == 1)) {
        compare_values(place, host, shader->target);
    } else if (shader->kind == TYPE_STRUCT && type_is_record(host)) {
        compare_inner(place, host, shader);
    } else if (shader->matrix && host->size < shader->size && host->size == packed_size(shader)) {
        add(&place, RULE_STRIDE, shader->target->size, shader->stride);
    } else if (shader->kind == TYPE_SCALAR && is_number && host->size != shader->size) {
        if (!is_padded_by_hand(&place, host, shader))
            add(&place, RULE_MEMBER_SIZE, host->size, shader->size);
    } else {
        compare_bytes(place, host, shader);
    }
}

BlockDifferences block_compare(const Block *block, const Type *host, const Type *shader, const Member *holder,
                               uint64_t start)
{
    g_autoptr(GHashTable) agreeing = g_hash_table_new(NULL, NULL);
    BlockDifferences result = {g_array_new(false, false, sizeof(BlockDifference)),
                               g_array_new(false, false, sizeof(InnerPair))};
    MemberPlace place = {
        &result,
        agreeing,
        {.used = !holder || holder->used, .host_record = host, .shader_record = shader, .location = host->location},
        0,
        USED_WHOLE};
    compare_records(place, host, shader, start);
    for (const Type *array = holder ? holder->type : shader; array->kind == TYPE_ARRAY; array = array->target)
        if (array->target == shader && array->stride != host->size && (array->count != 1 || array->resizable))
            add(&place, RULE_STRIDE, host->size, array->stride);
    if (!holder && block->stride && block->stride != host->size)
        add(&place, RULE_STRIDE, host->size, block->stride);
    return result;
}

void block_differences_clear(BlockDifferences *differences)
{
    g_array_unref(differences->differences);
    g_array_unref(differences->inner);
}
