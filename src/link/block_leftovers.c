/* What is sent without a block's names is for the block to which it is tied, or for the only one that is left. */
#include "link/block_records.h"

static bool is_root_word(const Upload *upload)
{
    return upload->kind == UPLOAD_PUSH_CONSTANT && upload->is_punned && upload->size == sizeof(uint32_t);
}

/* A cbuffer of scalars is what a host fills one root constant at a time. One that has a vector is a struct's. */
static bool takes_root_words(const HostStructs *structs, unsigned side, const Block *block)
{
    FOR_EACH_VALUE (const Member, member, block->type->members)
        if (type_resolve(member->type)->kind != TYPE_SCALAR)
            return false;
    FOR_EACH (const Upload, upload, block_uploads_of(structs->uploads, STEP_SEND))
        if (is_root_word(upload) && block_uploads_tie(structs->uploads, upload, side, block))
            return true;
    return false;
}

/* Direct3D says that an upload is for some cbuffer, and seldom for which. */
static bool is_only_cbuffer_left(const HostStructs *structs, const Upload *upload, unsigned side, const Block *block)
{
    /* In a program that binds no buffer, root constants are all that can fill the cbuffers at their register. */
    bool feeds_all = upload->kind == UPLOAD_PUSH_CONSTANT && upload->binding != NOT_CONSTANT &&
                     !block_uploads_of(structs->uploads, STEP_BIND)->len;
    bool is_left = false;
    bool is_word = is_root_word(upload), fits = takes_root_words(structs, side, block) == is_word;
    FOR_EACH_VALUE (const ShaderStruct, loose, structs->loose_cbuffers) {
        if (block_signature(loose->block) == block_signature(block))
            is_left = true;
        else if (!feeds_all && block_uploads_tie(structs->uploads, upload, loose->side, loose->block) &&
                 (!fits || takes_root_words(structs, loose->side, loose->block) == is_word))
            return false;
    }
    bool is_for_cbuffer = upload->kind != UPLOAD_ANYWHERE;
    FOR_EACH (const Upload, bind, block_uploads_of(structs->uploads, STEP_BIND))
        is_for_cbuffer |= upload->is_whole && uploads_share_object(bind, upload);
    return is_left && is_for_cbuffer && upload_is_own(structs->uploads, upload);
}

bool host_record_is_left_for(const HostStructs *structs, const HostRecord *candidate, ShaderStruct wanted)
{
    FOR_EACH (const Upload, upload, candidate->is_claimed || wanted.holder ? NULL : candidate->uploads)
        if (upload->is_whole && type_resolve(upload->type)->kind != TYPE_ARRAY &&
            upload->kind != UPLOAD_PUSH_CONSTANT &&
            block_uploads_tie(structs->uploads, upload, wanted.side, wanted.block) &&
            is_only_cbuffer_left(structs, upload, wanted.side, wanted.block))
            return true;
    return false;
}

/* The block's range has the size of its type, its variable is called as a member, or no other block is left for it. */
static bool is_meant_for(const HostStructs *structs, const Upload *push, unsigned side, const Block *block)
{
    bool is_named = block_type_has_member(block->type, push->name);
    bool may_be_all = push->binding != NOT_CONSTANT || (type_member_count(block->type) == 1 && push->offset <= 0 &&
                                                        upload_is_own(structs->uploads, push));
    if (is_named && may_be_all && block->kind == BLOCK_UNIFORM && push->kind != UPLOAD_PUSH_CONSTANT)
        return true;
    if (block->api == GRAPHICS_DIRECT3D)
        return is_only_cbuffer_left(structs, push, side, block);
    if (push->kind != UPLOAD_PUSH_CONSTANT || !upload_is_own(structs->uploads, push))
        return false;
    FOR_EACH (const Upload, range, block_uploads_of(structs->uploads, STEP_RANGE))
        if (range->type && block_uploads_tie(structs->uploads, range, side, block) == TIE_CERTAIN)
            return host_types_are_one(range->type, push->type);
    if (is_named)
        return true;
    const GPtrArray *loose = g_hash_table_lookup(structs->loose_pushes, file_side(structs->file, side)->name);
    return loose && loose->len == 1 && loose->pdata[0] == block_signature(block);
}

GPtrArray *host_structs_sent_to(const HostStructs *structs, unsigned side, const Block *block)
{
    GPtrArray *sent = g_ptr_array_new();
    for (Tie wanted = TIE_CERTAIN; wanted > TIE_NONE && !sent->len; wanted--) {
        FOR_EACH (Upload, upload, block_uploads_of(structs->uploads, STEP_SEND)) {
            if (block_uploads_tie(structs->uploads, upload, side, block) != wanted)
                continue;
            /* Pipelines share layouts and bindings. What another block's names claim is for that one. */
            const HostRecord *candidate = host_record_of(structs, upload->type);
            if (candidate && candidate->is_claimed && !host_record_shares_a_key(structs, candidate, block->type))
                continue;
            /* Another root signature may have a buffer at the register of these root constants. */
            bool is_root =
                block->api == GRAPHICS_DIRECT3D && upload->kind == UPLOAD_PUSH_CONSTANT && !block->root_constants;
            if ((wanted == TIE_CERTAIN && !is_root) ||
                (!(candidate && candidate->is_claimed) && is_meant_for(structs, upload, side, block)))
                g_ptr_array_add(sent, upload);
        }
    }
    return sent;
}
