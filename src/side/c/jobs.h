/* The two things that cost time: a scan, and a run of a side's compiler. Both are cached. A false or NULL result
 * with an error means that a program could not run, crashed or hung. */
#pragma once

#include "model/inventory.h"
#include "side/side.h"

typedef struct {
    const char *text;        /* the source */
    const GPtrArray *wanted; /* globs: system types to list as well; or NULL */
    bool bodies;
    bool structs;  /* list and lay out every struct of the project, and nothing else */
    bool flow;     /* give the flow of the source, and nothing else */
    bool is_alone; /* no other text of this run is likely to have the same system headers */
} ScanJob;

Inventory *job_scan(const Side *side, const ScanJob *request, GError **error);

typedef struct {
    GBytes *product;        /* for GOAL_LAYOUTS the reader's model as a line, else what the compiler wrote; or NULL */
    GBytes *device_product; /* with `both_passes`: the same for the device pass */
    const char *errors;     /* all that the compiler said, if it refused the source; else NULL */
} Built;

void built_clear(Built *built);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Built, built_clear)

/* Takes the goal, text and options of `request`. `inventory` is the scan of the same includes. */
bool job_compile(const Side *side, const Inventory *inventory, Invocation request, Built *built, GError **error);

/* The reader's command for this side, up to its last option. */
GPtrArray *reader_command(const Side *side, const char *verb);
