/* The step that confirms declared layouts in the compiler's code and on a device. */
#pragma once

#include "check/check.h"

typedef enum { GENERATED_AUTO, GENERATED_ALWAYS, GENERATED_NEVER } GeneratedWhen;

typedef struct {
    GeneratedWhen generated;
    bool launch;
    const GPtrArray *via; /* the words of --probe-via, or NULL */
    const char *bundle;   /* the file to save the programs in, or NULL */
} ProbeOptions;

typedef struct Prober Prober;

/* To launch, it asks for the devices and aims the units' sides at them. */
Prober *prober_new(ProbeOptions options, const GPtrArray *units);
/* A Step, whose context is the prober. */
void prober_step(Check *check, void *context);
/* Saves the bundle, adds what went wrong to the run, and frees the prober. */
void prober_finish(Prober *prober, Run *run);
