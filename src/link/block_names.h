/* How much the names of a host's struct are like those of a shader's. */
#pragma once

#include "model/block.h"

/* Counts of members, padding aside. */
typedef struct {
    unsigned shader, host, shared;
    unsigned telling;   /* of the shared: those with more of a name than x, y, z or r, g, b */
    bool abbreviated;   /* the shared names only begin alike */
    bool has_same_name; /* the struct itself */
} Likeness;

/* `name` is the host's struct's, and `wanted` that of the shader's struct or block. */
Likeness likeness_of(const Type *host, const char *name, const Type *shader, const char *wanted);

static inline unsigned likeness_all(Likeness names)
{
    return names.shader + names.host - names.shared;
}

static inline bool likeness_is_whole(Likeness names)
{
    return names.shared && names.shared == likeness_all(names);
}

/* Whether it is worth telling the user of. */
bool likeness_suggests_pair(Likeness names);
/* Whether the names alone make the two a pair. */
bool likeness_proves_pair(Likeness names);
/* The same for a struct that is seen to be uploaded. `is_free` says that it is no other block's. */
bool likeness_proves_upload(Likeness names, bool is_free);
