/* A lambda's captures lie in the order of their first use, and each pass of a compiler finds that by itself. Two of one
 * type that change places leave every size and offset as it was. */
#pragma once

#include "model/result.h"

typedef struct {
    const char *lists[2];    /* by Role: "low, high, out"; NULL if the passes agree */
    const Type *closures[2]; /* the lambda that differs */
    bool is_unknown;         /* a host does not show the order of captures that could change places */
} CaptureDifference;

/* The closures (Type) that a type is or holds by value, in order. */
GPtrArray *closures_of(const Type *type);
/* Compares all of those. */
CaptureDifference captures_compare(const Type *host, const Type *device);
