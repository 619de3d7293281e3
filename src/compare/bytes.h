/* The one walk over two layouts. It holds each number of one against whatever the other keeps in the same bits,
 * whatever that is called there. Of a union, any view that agrees will do. */
#pragma once

#include "model/crossing.h"

/* When integers of different widths may lie over each other, as a uint64_t does over a uvec2. */
typedef enum {
    REGROUP_NEVER,
    REGROUP_UNSIGNED, /* words that only move bits, as a hash's do */
    REGROUP_NUMBERS,  /* any but a bool or a size_t */
    REGROUP_ALWAYS,
} Regrouping;

/* What a kind of crossing lets pass. */
typedef struct {
    Regrouping regrouping;
    bool may_be_absent;       /* a number may lie over padding, or past the end */
    bool padding_is_data;     /* a member such as `pad0` serves for whatever lies over it */
    bool bytes_may_be_absent; /* an array of bytes needs data under some of it, and not under all */
} Tolerance;

/* For CROSSING_TYPE, CROSSING_COPY and CROSSING_BLOCK. */
Tolerance tolerance_of(CrossingKind kind);

/* A number, an enum or a pointer within a type. */
typedef struct {
    const Type *type;     /* NULL for none */
    uint64_t start, bits; /* from the start of the type that is looked up */
    bool is_padding;      /* by its name, or as the unused lane of a vector of three */
    bool is_storage;      /* an element of an array of bytes */
    bool is_count;        /* a size_t or a ptrdiff_t */
    bool is_bit_field;
    Location location; /* of the outermost member that the project declares */
} Piece;

/* From better to worse. */
typedef enum {
    BYTES_AGREE,
    BYTES_OTHER_KIND,  /* an integer for a float, or the reverse */
    BYTES_OTHER_WIDTH, /* a double for a float, a bool for a uint */
    BYTES_ABSENT,      /* some of it lies over padding, or past the end */
    BYTES_TOO_MANY,    /* the walk gave up */
} BytesOutcome;

/* The first number that does not agree, and what lies at its start or where they part. */
typedef struct {
    BytesOutcome outcome;
    Piece walked, found;
} BytesVerdict;

typedef struct ByteWalk ByteWalk;

/* `whole` is the type in which numbers are looked up. */
ByteWalk *byte_walk_new(Tolerance tolerance, const Type *whole);
void byte_walk_free(ByteWalk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ByteWalk, byte_walk_free)

/* Walks a type that lies at this byte of the whole. `used` is as Member.used. */
BytesVerdict byte_walk_type(ByteWalk *walk, const Type *type, uint64_t offset, unsigned used);
/* Walks one of the fields (Field) of a record that lies over the whole. */
BytesVerdict byte_walk_field(ByteWalk *walk, const GArray *fields, const Field *field);
