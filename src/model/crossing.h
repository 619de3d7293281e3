/* A crossing is a place where a host's bytes become a device's. Reports list each one, whether or not it is right. */
#pragma once

#include "model/layout.h"

typedef struct FileResult FileResult;

typedef enum {
    CROSSING_LAUNCH,      /* an array or a buffer of arguments is given to a kernel */
    CROSSING_ARGUMENT,    /* one argument is set, as by clSetKernelArg */
    CROSSING_COPY,        /* bytes are copied to or from a device variable, or into device memory */
    CROSSING_DECLARATION, /* two sources declare one kernel, variable or function */
    CROSSING_BLOCK,       /* a struct fills a shader's block */
} CrossingKind;

/* Of two verdicts on one crossing, the later in this list stands. */
typedef enum {
    CROSSING_NOT_FOLLOWED, /* its other side is not known */
    CROSSING_UNCHECKED,    /* its other side is known, but could not be laid out */
    CROSSING_MATCH,
    CROSSING_MISMATCH,
} CrossingStatus;

typedef struct {
    CrossingKind kind;
    CrossingStatus status;
    Location location;    /* in the host's code */
    const char *kernel;   /* the kernel or function that receives the bytes, or NULL */
    const char *variable; /* the device variable or block that receives them, or NULL */
    const char *reason;   /* why it was not followed or not checked, or NULL */
} Crossing;

extern const char *const crossing_kind_names[];
extern const char *const crossing_status_names[];

/* Several pairs of sides may compare one crossing. It is listed once: as a mismatch if any pair found one, and else as
 * a match if any could compare it. */
void file_add_crossing(FileResult *file, Crossing crossing);
