/* A target is a file of the project that is to be checked, before its views are known. */
#pragma once

#include "project/compilation.h"

typedef struct {
    const char *file;          /* what the report names */
    const Compilation *device; /* what the devices read whole; NULL for a header that they reach through includers */
    const char *reason;        /* why it is checked, for --plan */
    bool has_edited_name;      /* its own text names something whose definition a commit has changed */
    struct Unit *unit;         /* once it is planned; for a header, the last of several */
} Target;

/* Whether it is a device source, and no header or host file. */
static inline bool target_is_source(const Target *target)
{
    return target->device && target->device->file == target->file;
}
