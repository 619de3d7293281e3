/* Finds the host's struct for a shader's block, or for a struct inside one. The user's word comes first, then what the
 * host is seen to upload, then a declaration that both read, and last the members' names. A layout never has a say: it
 * is what may be wrong. */
#pragma once

#include "link/block_uploads.h"
#include "model/selection.h"

typedef enum {
    PAIRED_BY_GUESS,
    PAIRED_BY_NAMES,
    PAIRED_BY_DECLARATION,
    PAIRED_BY_UPLOAD,
    PAIRED_BY_USER,
} Certainty;

typedef struct {
    unsigned side; /* of the file */
    Entity record; /* its type is of that side's model */
    Certainty certainty;
    bool only_gives_size;      /* the host takes its size, and has no object of it */
    const char *user_names[2]; /* by Role: as --pair or the comment has them; NULL if the user did not pair it */
} HostStruct;

/* What is being paired: a block's own type, or a struct that `holder` has as its type or its elements. */
typedef struct {
    unsigned side;
    const Block *block;
    const Type *type;
    const Member *holder; /* or NULL */
} ShaderStruct;

/* The structs of a file's hosts. */
typedef struct HostStructs HostStructs;

HostStructs *host_structs_new(const FileResult *file, const Selection *selection, const BlockUploads *uploads);
void host_structs_free(HostStructs *structs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostStructs, host_structs_free)

/* An array of HostStruct. It has several if they fit equally well. */
GArray *host_structs_find(const HostStructs *structs, ShaderStruct wanted);
/* The HostStructs that are uploaded, and have just its members' names. */
GArray *host_structs_with_same_members(const HostStructs *structs, ShaderStruct wanted);
/* The Uploads that send something to this block, whatever its names. Of the pushes whose pipelines are not known, these
 * are those that no other block can be meant by. */
GPtrArray *host_structs_sent_to(const HostStructs *structs, unsigned side, const Block *block);
