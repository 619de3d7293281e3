/* A crossing is a place where a host's bytes become a device's. It is the one record of every check, and the run's
 * verdict is the account of all of them: see link/account.h. */
#pragma once

#include "model/finding.h"

typedef enum {
    CROSSING_TYPE,         /* a host and a device both lay out one type */
    CROSSING_KERNEL,       /* the two passes of a compiler both lay out a kernel's parameters */
    CROSSING_VARIABLE,     /* the same, of a device variable */
    CROSSING_LAUNCH,       /* an array or a buffer of arguments is given to a kernel */
    CROSSING_ARGUMENT,     /* one argument is set, as by clSetKernelArg */
    CROSSING_BUFFER,       /* host memory fills a buffer whose elements a kernel reads */
    CROSSING_COPY,         /* bytes are copied to or from a device variable, or into device memory */
    CROSSING_DECLARATION,  /* two sources declare one kernel, variable or function */
    CROSSING_BLOCK,        /* a struct fills a shader's block */
    CROSSING_VERTEX_INPUT, /* an attribute of a host's vertex is a shader's input */
    CROSSING_SOURCE,       /* whatever a file holds that could not be read, so that it has no entry of its own */
} CrossingKind;

/* Of two verdicts on one crossing, the later in this list stands, unless a finding says that something was left out. */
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
    const char *kernel;   /* the kernel, function or shader that receives the bytes, or NULL */
    const char *variable; /* the device variable, block, parameter or input that receives them, or NULL */
    const char *reason;   /* why it was not followed or not checked, or NULL */
    const char *type;     /* the name of a shared type, or NULL */
    const char *symbol;   /* tells a kernel from its overloads; or NULL */
    bool accepted;        /* it differs or is unchecked, and the user has accepted that. The account sets it. */
} Crossing;

extern const char *const crossing_kind_names[];
extern const char *const crossing_status_names[];

/* An interned string that is equal for records of one crossing, whatever their verdicts. */
const char *crossing_key(const Crossing *crossing);
/* "the launch of 'fill'" */
const char *crossing_describe(const Crossing *crossing);

/* Several pairs of sides, and several files, may list one crossing. The account keeps one record of it. */
void file_add_crossing(FileResult *file, Crossing crossing);
/* Says which crossing a finding is about, so that accepting the finding accepts the crossing. A finding with a subject
 * is about that subject already. */
void finding_concerns(Finding *finding, const Crossing *crossing);
/* Lists a crossing that was not checked, and reports it under a rule for gaps. Its `reason` should name no place and
 * nothing of the user's code, since gaps with one reason are one entry of the report. `help` says what would settle it,
 * or is NULL. The caller may change the finding's message. */
Finding *file_add_gap(FileResult *file, Crossing crossing, Rule rule, const char *help);
