/* What the follower has learnt at one call of a runtime. It is plain data. */
#pragma once

#include "model/flow.h"
#include "model/runtime.h"

/* A host source as one side reads it. */
typedef struct {
    const char *file;
    const char *side;
    const Flow *flow;
    const char *errors; /* of its compile, or NULL */
    const void *owner;  /* whatever its reader knows it by, or NULL */
} HostSource;

typedef struct {
    Api api;
    const Node *site;         /* the runtime's call, whose `text` is the function's name */
    Location location;        /* of that, or of the call of the outermost wrapper that has a say in what is passed */
    const char *function;     /* in which that stands, or NULL */
    const HostSource *source; /* that has that place */
    const void *data;         /* its API's own record; NULL if the call was not followed */
    const char *problem;      /* why it was not, or NULL */
} Fact;
