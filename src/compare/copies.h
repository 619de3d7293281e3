/* A copy to or from a device variable, against that variable. */
#pragma once

#include "model/result.h"

enum { COPY_UNKNOWN = -1 };

typedef struct {
    Location location;
    bool to_device;
    const Type *value;      /* what the host's pointer leads to before any cast, such as an array; NULL for `void *` */
    const char *value_name; /* or NULL */
    bool whole;             /* `value` is a whole variable, and not the first of what may be several */
    int64_t size, offset;   /* in bytes, or COPY_UNKNOWN */
    bool size_of_pointer;   /* the size is written as the `sizeof` of a pointer */
} Copy;

typedef struct {
    const char *text; /* "'dt' is 'double', and the variable is 'float'"; NULL if the copy fits */
    uint64_t host, device, digest;
    const Type *host_type, *device_type; /* two records whose layouts differ, or NULL */
} CopyFault;

/* `variable` is the device's type. The names are those of the sides. */
CopyFault copy_find_fault(const Copy *copy, const Type *variable, const char *host_name, const char *device_name);
/* Lists the crossing, and reports its fault. The pair's device must have laid out the variable. */
void compare_copy(FileResult *file, SidePair pair, Subject *variable, const Copy *copy);
