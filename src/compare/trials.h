/* Holds each thing that a call passes against each version of each kernel that may get it, and weighs the outcomes. */
#pragma once

#include "compare/arguments.h"

typedef enum { OUTCOME_AGREES, OUTCOME_UNKNOWN, OUTCOME_DIFFERS } Outcome;

/* What one call passes to one kernel, or what one buffer among that holds. */
typedef struct {
    const Call *call;
    const char *kernel; /* its name, or NULL */
    int64_t buffer;     /* the index of the parameter whose elements it is about, or NOT_CONSTANT */
    GArray *judgements; /* Judgement: one for each version */

    /* Set by trials_weigh(): */
    Outcome outcome;
    const Judgement *deciding;
    Problem problem;
} Trial;

/* A list of Trial, in the order of their kernels' names. */
GPtrArray *trials_of(const Call *call, const GPtrArray *recipients);
/* `lists` holds those of all calls, since a version that one call does not fit may be served by another. */
void trials_weigh(const GPtrArray *lists);
