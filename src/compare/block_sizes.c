#include "compare/block_check.h"

#include "base/path.h"

#include <inttypes.h>

enum { STD140_MULTIPLE = 16 };

/* A vector's last components may be left out. */
static uint64_t used_size(const Member *member)
{
    const Type *type = member->type;
    if (type->kind == TYPE_STRUCT)
        return block_used_end(type);
    if (type->kind == TYPE_VECTOR && member->used != USED_WHOLE)
        return MIN(g_bit_storage(member->used), type->count) * type->target->size;
    /* Which elements a shader reads is not known. */
    if (type->kind == TYPE_ARRAY && !type->matrix)
        return 0;
    return type->matrix ? (type->count - 1) * type->stride + type->target->size : type->size;
}

uint64_t block_used_end(const Type *record)
{
    for (unsigned i = type_member_count(record); i-- > 0;)
        if (type_member_at(record, i)->used)
            return type_member_at(record, i)->bit_offset / 8 + used_size(type_member_at(record, i));
    return 0;
}

static uint64_t fixed_end(const Type *record)
{
    const Member *last = type_member_at(record, type_member_count(record) - 1);
    return last && last->type->resizable ? last->bit_offset / 8 : record->size;
}

/* OpenGL wants a buffer for all of a uniform block, with the padding at its end. Vulkan wants a range for all of the
 * push constants. Anything else need only have what the shader reads. */
static uint64_t bytes_needed(const Block *block, const Upload *range)
{
    if (range->api == GRAPHICS_OPENGL && block->kind == BLOCK_UNIFORM)
        return round_up(fixed_end(block->type), STD140_MULTIPLE);
    return block->kind == BLOCK_PUSH_CONSTANT ? fixed_end(block->type) : block_used_end(block->type);
}

void block_report_short(BlockCheck *check, const Upload *upload, uint64_t has, uint64_t needs)
{
    const Block *block = check->block;
    const char *what = upload->step == STEP_SEND ? "the upload" : "the range";
    if (upload->step == STEP_RANGE && upload->kind != UPLOAD_PUSH_CONSTANT)
        what = "the buffer";
    if (upload->type && type_bare_name(upload->type) && type_is_record(type_resolve(upload->type)))
        what = intern_format("%s of '%s'", what, type_bare_name(upload->type));
    Finding *finding =
        block_new_finding(check, RULE_UPLOAD_SIZE, NULL,
                          intern_format("%s ends at byte %" PRIu64 ", and the block '%s' of '%s' at %" PRIu64, what,
                                        has, block->name, path_relative(block->shader), needs));
    if (needs > fixed_end(block->type))
        finding->message = intern_format("%s, since OpenGL pads it to a multiple of 16", finding->message);
    finding->location = upload->location;
    finding->other_location = block_location(block);
    finding->digest = intern_format("%" PRIu64 "-%" PRIu64, has, needs);
    finding_add_value(finding, file_side(check->file, upload->source)->name, has);
    finding_add_value(finding, file_side(check->file, check->side)->name, needs);
    block_report(check, finding);
}

static Tie tie_of(const BlockCheck *check, const Upload *upload)
{
    return block_uploads_tie(check->uploads, upload, check->side, check->block);
}

static bool is_of_host(const Upload *upload, const Type *host)
{
    return host_types_are_one(upload->type, host) && upload->is_whole;
}

/* By its struct, or by that of what is sent to the same buffer. */
static bool serves_host(const BlockCheck *check, const Upload *range, const Type *host)
{
    FOR_EACH (const Upload, send,
              range->kind == UPLOAD_PUSH_CONSTANT ? NULL : block_uploads_of(check->uploads, STEP_SEND))
        if (is_of_host(send, host) && send->objects.count == 1 && uploads_share_object(send, range) &&
            (range->step == STEP_RANGE || send->offset == range->offset))
            return true;
    return is_of_host(range, host);
}

static uint64_t end_of(const Upload *range)
{
    return (uint64_t)range->size + (range->kind == UPLOAD_PUSH_CONSTANT ? (uint64_t)MAX(range->offset, 0) : 0);
}

/* A layout may have several ranges, and a buffer may be made again with another size. The longest counts. */
static bool has_longer(const BlockCheck *check, const Upload *range)
{
    FOR_EACH (const Upload, other, range->step == STEP_RANGE ? block_uploads_of(check->uploads, STEP_RANGE) : NULL)
        if (uploads_share_object(other, range) && tie_of(check, other) &&
            (other->size == NOT_CONSTANT || other->offset == NOT_CONSTANT || end_of(other) > end_of(range)))
            return true;
    return false;
}

/* A binding may be used for something else at another time. So a short range that only its binding ties to the block is
 * a fault only if all such are short. */
static const Upload *short_range(const BlockCheck *check, UploadStep step, const Type *host)
{
    const Upload *tied = NULL;
    bool has_enough = false;
    FOR_EACH (const Upload, range, block_uploads_of(check->uploads, step)) {
        Tie tie = tie_of(check, range);
        bool is_short = range->size > 0 && (range->offset != NOT_CONSTANT || range->kind != UPLOAD_PUSH_CONSTANT) &&
                        end_of(range) < bytes_needed(check->block, range) && !has_longer(check, range);
        if (tie && is_short &&
            (serves_host(check, range, host) || (tie == TIE_CERTAIN && range->kind == UPLOAD_PUSH_CONSTANT)))
            return range;
        if (tie == TIE_CERTAIN && is_short && !tied)
            tied = range;
        has_enough |= tie == TIE_CERTAIN && !is_short;
    }
    return has_enough ? NULL : tied;
}

/* Only if all that sends the struct is short, and nothing beside it may send the rest. */
static const Upload *short_send(const BlockCheck *check, const Type *host, uint64_t needs)
{
    const GPtrArray *sends = block_uploads_of(check->uploads, STEP_SEND);
    const Upload *longest = NULL;
    FOR_EACH (const Upload, send, sends) {
        if (!host_types_are_one(send->type, host) || !tie_of(check, send))
            continue;
        if (send->size == NOT_CONSTANT || send->offset == NOT_CONSTANT || (uint64_t)send->size >= host->size ||
            end_of(send) >= needs)
            return NULL;
        longest = !longest || send->size > longest->size ? send : longest;
    }
    if (!longest)
        return NULL;
    FOR_EACH (const Upload, other, sends)
        if (other->offset != longest->offset && tie_of(check, other) &&
            (uploads_share_object(other, longest) || other->function == longest->function))
            return NULL;
    return longest;
}

void block_check_sizes(BlockCheck *check, const Type *host)
{
    if (check->errors->len || !block_is_used(check->block) ||
        !selection_takes(check->selection, check->block->name, host))
        return;
    const Upload *upload = short_range(check, STEP_RANGE, host);
    if (!upload)
        upload = short_range(check, STEP_BIND, host);
    uint64_t needs = upload ? bytes_needed(check->block, upload) : block_used_end(check->block->type);
    if (!upload && host)
        upload = short_send(check, host, needs);
    if (upload)
        block_report_short(check, upload, end_of(upload), needs);
}
