/* The members that a launch reads back, and the bytes that they should hold. */
#pragma once

#include "probe/probed_type.h"

/* A scalar or vector somewhere inside a probed type. */
typedef struct {
    const char *name;   /* "hit.uv[1]" */
    const char *access; /* the same, as generated source reaches it */
    const Type *type;
    Location location;
    unsigned size;                   /* in bytes, as it is read back */
    unsigned bits;                   /* of a bit-field's value; else 0 */
    const char *by_value, *in_array; /* what was sent, in hexadecimal */
} Sample;

typedef struct {
    uint64_t largest_value; /* in bytes */
    bool plain_values;      /* a value may hold no pointer, bool or half */
} LaunchLimits;

/* `sender` is the layout by which the bytes are put: the host's if that differs, and otherwise the device's own. */
void probed_type_choose_samples(ProbedType *probed, const Type *sender, LaunchLimits limits);
