/* What an HLSL shader declares, before any packing. Strings are interned. */
#pragma once

#include "model/block.h"

typedef enum {
    HLSL_SCALAR,
    HLSL_VECTOR,
    HLSL_MATRIX,
    HLSL_ARRAY,
    HLSL_STRUCT,
    HLSL_OBJECT, /* a texture, a sampler or a buffer, which takes no room */
} HlslKind;

enum { HLSL_UNSET = -1 };

typedef struct HlslType {
    HlslKind kind;
    const char *name;
    const char *problem;            /* why it has no layout, or NULL */
    const struct HlslType *element; /* of a vector, a matrix, an array or a buffer */
    uint64_t count;                 /* of a vector's or an array's elements, or of a matrix's rows */
    unsigned columns;
    bool row_major, has_order; /* of a matrix; a typedef may leave the order to each declaration */
    unsigned size;             /* of a scalar */
    Encoding encoding;
    bool is_min_precision; /* min16float and its like, without 16-bit types */
    bool is_cbuffer;       /* it is no struct of the source, but the variables of a cbuffer */
    GArray *members;       /* HlslMember */
    Location location;
    unsigned last_line; /* of a struct */
    uint64_t weight;    /* how many members it has at all depths */
} HlslType;

typedef struct {
    const char *name; /* NULL for a base */
    const HlslType *type;
    Location location;
    int64_t offset;        /* from packoffset or register(c), or HLSL_UNSET */
    int64_t vulkan_offset; /* from [[vk::offset]], or HLSL_UNSET */
    int64_t bits;          /* of a bit-field, or HLSL_UNSET */
} HlslMember;

typedef enum {
    HLSL_CBUFFER, /* or ConstantBuffer<T>, root constants, or the loose variables */
    HLSL_TBUFFER,
    HLSL_PUSH_CONSTANT,
    HLSL_STRUCTURED,
    HLSL_RAW, /* what Load<T> reads from bytes */
} HlslBufferKind;

typedef struct {
    HlslBufferKind kind;
    const char *name;
    const char *variable; /* or NULL */
    const HlslType *type; /* all of its content; or one element, if it is structured or raw */
    Location location;
    int64_t slot, vulkan_binding; /* 2 for register(b2); either may be HLSL_UNSET */
    bool is_written;              /* the shader may store whole elements */
} HlslBuffer;

typedef struct {
    bool row_major;        /* -Zpr */
    bool has_16_bit_types; /* -enable-16bit-types */
} HlslOptions;

typedef struct {
    GArray *buffers;  /* HlslBuffer */
    GHashTable *uses; /* a word in its functions -> the components that they take of it, as Member.used has them */
    bool has_functions;
    GPtrArray *types; /* owns them */
} HlslShader;

/* `text` is a preprocessor's output, with line markers. What cannot be read is a `problem` of the types that it is in.
 */
HlslShader *hlsl_parse(const char *text, size_t length, HlslOptions options);
void hlsl_shader_free(HlslShader *shader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HlslShader, hlsl_shader_free)
