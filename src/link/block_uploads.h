/* Puts the steps that were seen together, and so tells which uploads are for a block: by its pipeline, its stage, its
 * binding or its name. */
#pragma once

#include "model/block.h"
#include "model/block_plan.h"

typedef enum {
    TIE_NONE,
    TIE_POSSIBLE,
    TIE_BOUND, /* it has the block's binding, which other blocks have too */
    TIE_CERTAIN
} Tie;

typedef struct BlockUploads BlockUploads;

/* An upload's `source` is the index of one of the file's sides. */
BlockUploads *block_uploads_new(const FileResult *file, const ShaderPlan *plan, const GArray *all);
void block_uploads_free(BlockUploads *uploads);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BlockUploads, block_uploads_free)

/* The Uploads that are such a step. */
const GPtrArray *block_uploads_of(const BlockUploads *uploads, UploadStep step);
/* Whether the upload is for this block, input or constant of the shader that the side has read. */
Tie block_uploads_tie(const BlockUploads *uploads, const Upload *upload, unsigned side, const Block *block);
/* Whether it was made by a source that feeds no other unit's shaders. */
bool upload_is_own(const BlockUploads *uploads, const Upload *upload);
/* Whether the side reads a source that is the first of another unit. */
bool block_uploads_has_own_shaders(const BlockUploads *uploads, unsigned side);
bool uploads_share_object(const Upload *a, const Upload *b);
/* Equal for one struct, as two sources see it. */
const char *host_type_key(const Type *type);
/* Whether they are such. Either may be an array of it, or NULL. */
bool host_types_are_one(const Type *a, const Type *b);
/* Equal for declarations of one block in several shaders. */
const char *block_signature(const Block *block);
