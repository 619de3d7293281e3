/* Turns measured values into layouts and findings. */
#pragma once

#include "probe/sample.h"

/* What one side's code, or its launch, has measured. */
typedef struct {
    Rule rule; /* RULE_GENERATED_CODE or RULE_PROBE */
    const Collection *collection;
    const uint64_t *values; /* by slot */
    bool own_compiler;      /* the code came from the compiler that declared the layouts */
} Measured;

/* A member that a launch did not deliver. */
typedef struct {
    const ProbedType *probed;
    const Sample *sample;
    const char *by_value, *in_array; /* what was read, where that is not what was sent; else NULL */
    const char *sender;              /* the host side whose layout was sent, or NULL if it was the declared one */
} ProbeChange;

/* Collects the measurements of a file's sides, so that what several of them show is one finding. */
typedef struct Verdicts Verdicts;

Verdicts *verdicts_new(FileResult *file);
/* Adds the findings to the file. */
void verdicts_close(Verdicts *verdicts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdicts, verdicts_close)

/* `changes` holds ProbeChange, and may be NULL. */
void verdicts_add(Verdicts *verdicts, const Measured *measured, const GArray *changes);
/* The side's code could not be read at all. */
void verdicts_add_failure(Verdicts *verdicts, unsigned side, const char *reason);
