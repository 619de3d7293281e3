/* How a host's struct differs from what a shader reads. Unlike two compilers' views of one type, the two need not have
 * one size, one alignment or one spelling: the host may hold more, and may write a half as a uint16_t. */
#pragma once

#include "model/block.h"
#include "model/finding.h"

typedef struct {
    Rule rule;             /* offset, member-size, stride, member-missing or representation */
    bool used;             /* the shader may read or write the bytes that differ */
    const char *path;      /* "camera.lookat", in the shader's words; NULL for the stride of the struct itself */
    const char *host_path; /* the same in the host's words; NULL if the host has no member for it */
    uint64_t host, shader; /* the offsets, sizes or strides, in bytes */
    const Type *host_record, *shader_record; /* the innermost structs that hold it */
    Location location;                       /* on the host */
    bool is_absent;                          /* the host has nothing in some of the bytes */
    bool host_is_float;                      /* for representation */
} BlockDifference;

/* A struct inside the shader's, and the type of its partner. */
typedef struct {
    const Type *host, *shader;
    bool differs;
} InnerPair;

typedef struct {
    GArray *differences; /* BlockDifference, in the order of the shader's members */
    GArray *inner;       /* InnerPair */
} BlockDifferences;

/* `holder` is the member through which `shader` is reached, or NULL if it is the block's own type. The host's
 * struct lies at the byte `start` of the shader's. */
BlockDifferences block_compare(const Block *block, const Type *host, const Type *shader, const Member *holder,
                               uint64_t start);
void block_differences_clear(BlockDifferences *differences);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BlockDifferences, block_differences_clear)
