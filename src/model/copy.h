/* One copy between a host and a device, as far as it could be followed. It is plain data. */
#pragma once

#include "model/layout.h"

enum { COPY_UNKNOWN = -1, COPY_ALL = -2 };

typedef struct {
    bool to_device;
    const Type *value;      /* what the host's pointer leads to before any cast, such as an array; or NULL */
    const char *value_name; /* or NULL */
    bool whole;             /* `value` is a whole variable, and not the first of what may be several */
    bool may_run_on;        /* it is a member, and the copy may go on into the next */

    /* Of a copy with a device variable: */
    struct Handle *variable; /* it has no name if it is not known */
    bool is_by_pointer;      /* the call is given a pointer to the variable, where it wants the variable */
    bool is_certain;         /* this variable and this value do meet at the call */
    int64_t size;            /* in bytes; COPY_UNKNOWN; or COPY_ALL if it is the variable's, as the runtime gave it */
    int64_t offset;          /* in bytes, or COPY_UNKNOWN */
    bool size_is_count;      /* the size is a constant without a `sizeof`, so it may be meant in elements */
    bool size_of_pointer;    /* it is written as the `sizeof` of a pointer */

    /* Of a copy with other memory of the device: */
    const Type *target; /* what the device's pointer leads to, or NULL */
    Location location;
} Copy;
