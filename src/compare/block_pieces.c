/* What is sent to a block may be a number, an array, a struct with other names, or several of those. They become the
 * members of a struct that no source has, which is then compared as any other is. */
#include "compare/block_check.h"

#include "compare/block_members.h"

static bool overlap(const Upload *a, const Upload *b)
{
    return a->offset < b->offset + b->size && b->offset < a->offset + a->size;
}

static int order_by_offset(const void *a, const void *b)
{
    int64_t first = (*(const Upload *const *)a)->offset, second = (*(const Upload *const *)b)->offset;
    return (first > second) - (first < second);
}

static bool are_alike(const Upload *a, const Upload *b)
{
    return a->offset == b->offset && a->size == b->size && type_spelling(a->type) == type_spelling(b->type);
}

/* The bytes that are sent: several of the type, or bytes of any meaning where the host has copied others into it. */
static Type *type_sent(Model *model, const Upload *upload)
{
    const Type *element = upload->type;
    if (upload->is_punned) {
        Type *byte = model_add_type(model, TYPE_SCALAR);
        byte->name = intern("char");
        byte->size = 1;
        element = byte;
    }
    if ((uint64_t)upload->size < 2 * element->size)
        return (Type *)element;
    Type *array = model_add_type(model, TYPE_ARRAY);
    array->target = (Type *)element;
    array->count = (uint64_t)upload->size / element->size;
    array->size = array->count * element->size;
    return array;
}

/* `first`, and of the others those that lie beside it. Its types go to the model of the source that sends `first`. */
static const Type *join_pieces(const BlockCheck *check, const GPtrArray *sent, const Upload *first, GPtrArray *taken)
{
    g_ptr_array_add(taken, (void *)first);
    FOR_EACH (Upload, other, sent) {
        bool is_beside = true;
        FOR_EACH (const Upload, known, taken)
            is_beside &= !overlap(known, other);
        if (is_beside)
            g_ptr_array_add(taken, other);
    }
    g_ptr_array_sort(taken, order_by_offset);
    const Type *record = type_resolve(first->type);
    if (taken->len == 1 && !first->offset && !first->is_punned && first->size <= (int64_t)record->size &&
        type_is_record(record) && !record->location.system && !block_host_array(record))
        return record;
    Model *model = file_side(check->file, first->source)->model;
    Type *joined = model_add_type(model, TYPE_STRUCT);
    joined->location = first->location;
    FOR_EACH (const Upload, piece, taken) {
        Member member = {.name = piece->name ? piece->name : intern("(data)"),
                         .type = type_sent(model, piece),
                         .bit_offset = 8 * (uint64_t)piece->offset,
                         .location = piece->location};
        type_add_member(joined, member);
        joined->size = MAX(joined->size, (uint64_t)piece->offset + member.type->size);
    }
    return joined;
}

typedef struct {
    const Upload *first, *last;
    const Type *type;
    BlockDifferences found;
} Joined;

static void joined_clear(void *data)
{
    block_differences_clear(&((Joined *)data)->found);
}

static bool is_among(const Upload *upload, const GPtrArray *sent)
{
    FOR_EACH (const Upload, piece, sent)
        if (upload_identity(piece) == upload_identity(upload))
            return true;
    return false;
}

/* Where nothing that was followed reaches a member, something else may. Only pushes all name their layout. */
static bool may_be_incomplete(const BlockCheck *check, const GPtrArray *sent)
{
    FOR_EACH (const Upload, upload, block_uploads_of(check->uploads, STEP_SEND))
        if (upload->kind == UPLOAD_PUSH_CONSTANT && upload->offset && !is_among(upload, sent) &&
            block_uploads_tie(check->uploads, upload, check->side, check->block))
            return true;
    return check->block->kind != BLOCK_PUSH_CONSTANT && ((const Upload *)sent->pdata[0])->kind != UPLOAD_PUSH_CONSTANT;
}

/* Whether its variable is called as a member of this block, and of none that has other members. A source and its
 * binary are one shader, though they may differ. */
static bool is_named_for(const BlockCheck *check, const Upload *upload)
{
    FOR_EACH (const SideResult, side, check->file->sides)
        FOR_EACH_VALUE (const Block, other,
                        side->model && side->name == file_side(check->file, check->side)->name ? side->model->blocks
                                                                                               : NULL)
            if (other->kind == check->block->kind && block_type_has_member(other->type, upload->name) &&
                block_signature(other) != block_signature(check->block))
                return false;
    return block_type_has_member(check->block->type, upload->name);
}

static void report_joined(BlockCheck *check, const GPtrArray *sent, const Joined *joined)
{
    Subject *subject = block_add_subject(check, check->block->type);
    bool is_own_struct = joined->type == type_resolve(joined->first->type);
    const char *name = is_own_struct && !joined->type->name ? type_spelling(joined->first->type) : joined->type->name;
    block_add_host(check, subject, joined->first->source, joined->type, name);
    block_note_verdict(check, CROSSING_MATCH, joined->first->location);
    subject->status = joined->found.differences->len && !subject->excluded ? STATUS_MISMATCH : STATUS_MATCH;
    if (subject->status == STATUS_MATCH)
        return;
    g_autoptr(GArray) others = g_array_new(false, false, sizeof(BlockDifference));
    bool lacks_bytes = false;
    FOR_EACH_VALUE (const BlockDifference, difference, joined->found.differences) {
        if (is_own_struct || !difference->is_absent)
            g_array_append_val(others, *difference);
        else
            lacks_bytes |= difference->used;
    }
    /* One vec4 or one float is much like another, and the one that is meant may not have been followed. */
    if (others->len && !is_own_struct && !is_named_for(check, joined->first) &&
        block_uploads_tie(check->uploads, joined->first, check->side, check->block) != TIE_CERTAIN) {
        block_note_gap(check, RULE_NOT_PAIRED, "what the host pushes for its pipeline was not followed",
                       "mend the host's errors, if it has any, or push a struct with the block's names");
        return;
    }
    block_report_differences(check, subject, joined->first->source, others);
    uint64_t needs = block_used_end(check->block->type);
    if (!lacks_bytes || check->errors->len)
        return;
    if (may_be_incomplete(check, sent))
        block_note_gap(check, RULE_NOT_PAIRED, "the host fills it piece by piece, and not all pieces were followed",
                       intern_format(PAIR_HELP, check->block->name));
    else if (joined->type->size < needs)
        block_report_short(check, joined->last, joined->type->size, needs);
    else
        block_report_differences(check, subject, joined->first->source, joined->found.differences);
}

static bool compare_known_pieces(BlockCheck *check, const GPtrArray *sent)
{
    FOR_EACH (const Upload, upload, sent)
        if (!upload->type || !upload->type->size || upload->offset == NOT_CONSTANT || upload->size <= 0)
            return false;
    g_autoptr(GPtrArray) covered = g_ptr_array_new();
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Joined));
    g_array_set_clear_func(all, joined_clear);
    unsigned differing = 0;
    FOR_EACH (const Upload, first, sent) {
        bool is_covered = false;
        FOR_EACH (const Upload, known, covered)
            is_covered |= are_alike(known, first);
        if (is_covered)
            continue;
        g_autoptr(GPtrArray) taken = g_ptr_array_new();
        Joined joined = {.first = first, .type = join_pieces(check, sent, first, taken)};
        joined.last = taken->pdata[taken->len - 1];
        joined.found = block_compare(check->block, joined.type, check->block->type, NULL, 0);
        differing += joined.found.differences->len > 0;
        g_array_append_val(all, joined);
        g_ptr_array_extend(covered, taken, NULL, NULL);
    }
    /* Pipelines that share a layout or a binding may each get something else. */
    if (differing && differing < all->len)
        return false;
    report_joined(check, sent, &g_array_index(all, Joined, 0));
    block_check_sizes(check, g_array_index(all, Joined, 0).type);
    return true;
}

/* A block that is one array of numbers may get any count of them, or one at each index of a loop. The upload then
 * stands for the whole array. */
static Upload over_array(const BlockCheck *check, Upload upload)
{
    const Member *member = type_member_count(check->block->type) == 1 ? type_member_at(check->block->type, 0) : NULL;
    const Type *array = member ? member->type : NULL;
    /* One buffer may have the block's one value for each draw. */
    if (member && upload.type && upload.size == NOT_CONSTANT && (array->kind != TYPE_ARRAY || array->matrix) &&
        block_type_has_member(check->block->type, upload.name)) {
        upload.offset = 0;
        upload.size = (int64_t)upload.type->size;
    }
    if (!array || array->kind != TYPE_ARRAY || array->matrix || member->bit_offset || !upload.type ||
        type_element(array)->kind == TYPE_STRUCT)
        return upload;
    /* Two elements show the stride. */
    int64_t count = array->resizable ? 2 : (int64_t)array->count, stride = (int64_t)array->stride;
    bool is_each = upload.size == stride && (upload.offset == NOT_CONSTANT || (stride && upload.offset % stride == 0));
    if (is_each || (!upload.offset && upload.size == NOT_CONSTANT && upload.type->size)) {
        upload.offset = 0;
        upload.size = (int64_t)round_up((uint64_t)(count * stride), MAX(upload.type->size, 1));
        upload.name = member->name;
    }
    return upload;
}

bool block_compare_pieces(BlockCheck *check, const GPtrArray *sent)
{
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (const Upload, upload, sent) {
        Upload piece = over_array(check, *upload);
        g_ptr_array_add(pieces, g_memdup2(&piece, sizeof piece));
    }
    return compare_known_pieces(check, pieces);
}
