/* A lambda's captures lie in the order of their first use, and each pass of a compiler finds that by itself. Two of one
 * type that change places leave every size and offset as it was. */
#pragma once

#include "model/closures.h"
#include "model/result.h"

typedef struct {
    const char *lists[2];    /* by Role: "low, high, out"; NULL if the passes agree */
    const Type *closures[2]; /* the lambda that differs */
    bool is_unknown;         /* a host does not show the order of captures that could change places */
} CaptureDifference;

/* Compares each lambda that the types are or hold. */
CaptureDifference captures_compare(const Type *host, const Type *device);
/* "the lambda captures [a, b] on nvcc-host, [b, a] on nvcc" */
const char *captures_describe(const CaptureDifference *difference, const char *host, const char *device);
