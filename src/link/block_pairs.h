/* Finds the host's struct for a shader's block, or for a struct inside one. The user's word comes first, then a
 * declaration that both read, then the members' names. A layout never has a say: it is what may be wrong. */
#pragma once

#include "model/block.h"
#include "model/result.h"
#include "model/selection.h"

typedef enum {
    PAIRED_WEAKLY, /* by a few names */
    PAIRED_BY_NAMES,
    PAIRED_BY_DECLARATION,
    PAIRED_BY_USER,
} Certainty;

typedef struct {
    unsigned side;        /* of the file */
    const Entity *record; /* of that side's model */
    Certainty certainty;
    const char *user_names[2]; /* by Role: as --pair or the comment has them; NULL if the user did not pair it */
} HostStruct;

/* The structs of a file's hosts. */
typedef struct HostStructs HostStructs;

HostStructs *host_structs_new(const FileResult *file, const Selection *selection);
void host_structs_free(HostStructs *structs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostStructs, host_structs_free)

/* An array of HostStruct for `shader`, which is the block's type or one inside it. It has several if they fit equally
 * well. */
GArray *host_structs_find(const HostStructs *structs, const Block *block, const Type *shader);
