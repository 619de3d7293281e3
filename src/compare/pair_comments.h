/* The comment that gives a struct's name on the other side:
 *
 *     // kabicheck: pair params_t
 *     struct HostParams { ... }; */
#pragma once

#include "model/layout.h"

typedef struct {
    const char *name; /* "params_t"; "" if the comment names nothing; NULL if there is no comment */
    Location location;
} PairComment;

/* That of a type or of a typedef: on the first line of its declaration, or among the comments right above it. */
PairComment pair_comment_of(const Type *type);
/* An array of PairComment: all in the file, whatever they stand above. */
GArray *pair_comments_in(const char *path);
