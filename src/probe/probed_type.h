/* What the probe measures on one side: each record that a checked subject is, or holds by value. */
#pragma once

#include "model/result.h"

/* Generated source calls each type by this and its slot: kabicheck_type_7. */
#define PROBED_TYPE "kabicheck_type_"

typedef struct ProbedType ProbedType;

/* A field of a probed type. */
typedef struct {
    Field field;
    const char *name;        /* the field's, with its class if another field hides it */
    const char *access;      /* what follows "->": "x", or a qualified name */
    const char *alternative; /* another to try if that one fails, or NULL */
    const char *problem;     /* why it is not measured, or NULL */
    ProbedType *inner;       /* the record that it is, or is an array of; NULL if it counts as one value */
    unsigned bits;           /* its width, if it is a bit-field, even one that is not declared as such */
    unsigned slot;           /* of its offset, which for a declared bit-field is in bits */
    unsigned size_slot;      /* of its size, or 0 if that is not measured */
} ProbedPart;

struct ProbedType {
    const Type *type; /* the record, as declared */
    const char *name; /* for people */
    unsigned slot;    /* of its size. It is also its number in generated source. */
    GArray *parts;    /* ProbedPart */
    const char *problem;

    /* Generated source names it by a spelling, or else as a part of a holder that comes before it. */
    const char *spelling;
    const Type *spelled; /* what the spelling names, which may be an array of the record */
    bool guessed;        /* no compiler has accepted the spelling yet */
    const ProbedType *holder;
    const ProbedPart *held_as;

    /* For a launch: */
    GArray *samples;          /* Sample, or NULL if it is not sent */
    const char *not_sent;     /* why not, or NULL */
    const char *not_by_value; /* why it is only sent in an array, or NULL */
};

/* What a probed type is reported under: the checked type itself, or a kernel or variable that takes it. */
typedef struct {
    Subject *subject;
    const char *parameter; /* or NULL */
    ProbedType *probed;
} Root;

typedef struct {
    unsigned side;
    GPtrArray *probed_types;
    GArray *roots;       /* Root */
    GHashTable *by_type; /* record -> ProbedType */
    unsigned slots;      /* one more than the last; slot 0 is not used */
} Collection;

/* `left_out` is a set of subjects. */
Collection *collection_new(const FileResult *file, unsigned side, GHashTable *left_out);
void collection_free(Collection *collection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Collection, collection_free)

/* Whether any probed type is left to measure. */
bool collection_has_work(const Collection *collection);
/* Gives a part its other access or, if it has none, this problem. */
void part_retreat(ProbedPart *part, const char *problem);
/* A type that can only be named through its holder cannot be measured if the holder cannot. */
void collection_spread_problems(Collection *collection);
