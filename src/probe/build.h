/* Compiles the probe for one side. */
#pragma once

#include "probe/probed_type.h"
#include "side/c/reading.h"
#include "side/c/toolchain/code.h"

typedef struct {
    const Check *check;
    const Reading *reading;
    const CodeKind *kind;
    bool sends;    /* it is to be launched */
    Device device; /* where, if that is known */
    Collection *collection;

    /* Set by probe_build(): */
    GHashTable *senders; /* ProbedType -> Sender */
    GPtrArray *kernels;
    uint64_t *values; /* as the code has them; NULL if it cannot be read */
    json_t *program;  /* for a bundle, if it `sends` */
    const char *failure;
} ProbeBuild;

/* A host that lays a probed type out in its own way, whose bytes the device would really get. */
typedef struct {
    const char *side;
    const Type *type;
} Sender;

void probe_build(ProbeBuild *build);
void build_free(ProbeBuild *build);
