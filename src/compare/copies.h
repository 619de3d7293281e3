/* A copy to or from a device variable, against that variable. */
#pragma once

#include "model/exchange.h"
#include "model/result.h"

typedef struct {
    const char *text; /* "'dt' is 'double', and the variable is 'float'"; NULL if the copy fits */
    uint64_t host, device, digest;
    const Type *host_type, *device_type; /* two records whose layouts differ, or NULL */
} CopyFault;

/* `variable` is the device's type. The names are those of the sides. */
CopyFault copy_find_fault(const Copy *copy, const Type *variable, const char *host_name, const char *device_name);
/* Lists the crossing, and reports its fault. The pair's device must have laid out the variable. */
void compare_copy(FileResult *file, SidePair pair, Subject *variable, const Copy *copy);
