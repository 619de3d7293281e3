/* Runs the steps on one unit: scan, harness, compile, read, compare, and whatever the run has added. */
#pragma once

#include "check/jobs.h"
#include "compare/compare.h"

/* A file to check, and the sides that read it. */
typedef struct {
    const char *path; /* as the report gives it */
    GPtrArray *sides; /* Side, each with its file; owned */
    const Selection *selection;
} Unit;

Unit *unit_new(const char *path, const Selection *selection);
void unit_free(Unit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, unit_free)

/* One side's work on a unit. It has the index of its result among the file's sides. */
typedef struct {
    Side *side; /* located, unless its result says otherwise */
    SideResult *result;
    Inventory *inventory;
    const char *help;     /* a header that is included first because the file needs it, or NULL */
    const char *includes; /* the start of any source that is generated for this side */
    bool skip_bodies;     /* a function's body does not compile, so all are skipped */
    const char *precompiled;
    GArray *entries; /* Entry */
    Model *artifact; /* what the reader made of the compiled harness, until the result's model is assembled */
} Pass;

typedef struct {
    const Unit *unit;
    FileResult *file;
    GPtrArray *passes;
} Check;

/* More work on a file whose sides have been compared. Steps run on several threads, each on its own file. */
typedef struct {
    void (*run)(Check *check, void *context);
    void *context;
} Step;

/* `steps` holds Step, and may be NULL. */
FileResult *check_unit(const Unit *unit, const GArray *steps);

typedef void (*Progress)(unsigned done, unsigned total, const char *activity);
/* Checks the units in parallel, and adds them to the run in their order. `progress` may be NULL. */
void check_units(Run *run, const GPtrArray *units, const GArray *steps, Progress progress);

static inline bool pass_is_ok(const Pass *pass)
{
    return pass->result->status == SIDE_OK;
}
