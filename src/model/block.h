/* A block is the memory that a shader shares with its host. A struct of a shader has a layout only inside one. */
#pragma once

#include "model/upload.h"

typedef enum {
    BLOCK_UNIFORM,
    BLOCK_STORAGE,
    BLOCK_PUSH_CONSTANT,
    BLOCK_REFERENCE, /* reached through an address: a buffer_reference */
    /* These are one value, and their type is that value's: */
    BLOCK_VERTEX_INPUT,
    BLOCK_CONSTANT, /* a specialization constant */
} BlockKind;

typedef enum {
    PACKING_UNKNOWN,
    PACKING_STD140,
    PACKING_STD430,
    PACKING_SCALAR,
    PACKING_CBUFFER,
    PACKING_STRUCTURED
} BlockPacking;

/* Strings are interned. */
struct Block {
    BlockKind kind;
    BlockPacking packing; /* unknown in a binary, which has only the offsets */
    GraphicsApi api;
    const char *shader;      /* the absolute path of its file, or of the host's that holds its text */
    const char *name;        /* in a binary without names: "push_constant", or "set0_binding2" */
    const char *variable;    /* `ubo` in `uniform Scene { ... } ubo;`, or NULL */
    Type *type;              /* a struct of the side's model; NULL if it could not be read */
    Location location;       /* of its name, if it has no type that tells */
    int64_t binding;         /* or an input's location, or a constant's id; NOT_CONSTANT unless the shader gives it */
    uint64_t stride;         /* of a reference: the step with which the shader goes from one to the next, or 0 */
    unsigned stages;         /* as VkShaderStageFlags; 0 if they are not known */
    unsigned root_constants; /* of a cbuffer: 1 more than the index of the root constants that the shader says fill it;
                                or 0 */
    unsigned used;           /* of a vertex input: as Member.used */
    bool is_drivers;         /* OpenGL leaves its layout to the driver, which is its `problem` */
    const char *problem;     /* why it has no layout that can be compared, or NULL */
    const char *remedy;      /* for that problem, or NULL */
};

extern const char *const block_kind_names[];
extern const char *const block_packing_names[];

static inline bool block_is_memory(const Block *block)
{
    return block->kind < BLOCK_VERTEX_INPUT;
}

/* Where it is declared, as far as that is known. */
Location block_location(const Block *block);
/* Whether the shader's code touches any of it. */
bool block_is_used(const Block *block);
/* By name_key(). Padding does not count, and either may be NULL. */
bool block_type_has_member(const Type *shader, const char *name);

/* What `baseColour`, `base_colour` and `m_baseColour` have in common. NULL gives NULL. */
const char *name_key(const char *name);
/* `pad0`, `_padding`, `unused`, `reserved1`, and their like. */
bool name_is_padding(const char *name);

/* Of a shader's member: a convolution has a `padding` that is data. */
static inline bool member_is_padding(const Member *member)
{
    return !member->used && name_is_padding(member->name);
}
