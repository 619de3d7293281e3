/* A block is the memory that a shader shares with its host. A struct of a shader has a layout only inside one. */
#pragma once

#include "model/layout.h"

typedef enum {
    BLOCK_UNIFORM,
    BLOCK_STORAGE,
    BLOCK_PUSH_CONSTANT,
    BLOCK_REFERENCE, /* reached through an address: a buffer_reference */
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
    const char *shader;   /* the file's absolute path */
    const char *name;     /* in a binary without names: "push_constant", or "set0_binding2" */
    const char *variable; /* `ubo` in `uniform Scene { ... } ubo;`, or NULL */
    Type *type;           /* a struct of the side's model; NULL if it could not be read */
    const char *problem;  /* why it has no layout that can be compared, or NULL */
};

extern const char *const block_kind_names[];
extern const char *const block_packing_names[];

/* What `baseColour`, `base_colour` and `m_baseColour` have in common. NULL gives NULL. */
const char *name_key(const char *name);
/* `pad0`, `_padding`, `unused`, `reserved1`, and their like. */
bool name_is_padding(const char *name);
