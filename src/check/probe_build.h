/* Compiles the probe for one side. */
#pragma once

#include "check/check.h"
#include "probe/specimen.h"
#include "side/code.h"

typedef struct {
    const Check *check;
    const Pass *pass;
    const CodeKind *kind;
    bool sends;    /* it is to be launched */
    Device device; /* where, if that is known */
    Collection *collection;

    /* Set by probe_build(): */
    GHashTable *senders; /* Specimen -> Sender */
    GPtrArray *kernels;
    uint64_t *values; /* as the code has them; NULL if it cannot be read */
    json_t *program;  /* for a bundle, if it `sends` */
    const char *failure;
} Build;

/* A host that lays a specimen out in its own way, whose bytes the device would really get. */
typedef struct {
    const char *side;
    const Type *type;
} Sender;

void probe_build(Build *build);
void build_free(Build *build);
