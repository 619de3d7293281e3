/* A unit is a file to report on, and the views that are compared for it. It is plain data. */
#pragma once

#include "model/selection.h"
#include "model/warning.h"
#include "side/view.h"

/* An #include that no flag leads to, and that several files of the project would fit. */
typedef struct {
    const char *source; /* whose view has it */
    const char *includer;
    const char *name;      /* as written */
    const char *candidate; /* one of those files */
    bool reached;          /* the source includes the candidate by another way too */
    const char *advice;
} Ambiguity;

/* Another source of the program, which declares what a unit's device source defines, or copies to the device. It is
 * only scanned. The lists stay for the run. */
typedef struct {
    const View *view;
    const GPtrArray *names; /* what it may take from the device source: functions, classes, variables and structs */
    GPtrArray *rivals;      /* View: sources as near as the device source that define some of `names` too */
    bool is_nearest;        /* its copies that need no device source are reported with this one */
    bool is_for_namesakes;  /* it only has structs of its own called as in `names`, which it may upload */
} Peer;

typedef struct Unit {
    const char *file;   /* absolute */
    const char *path;   /* as the report gives it */
    const char *reason; /* why it is checked, for --plan: "a device source" */
    GPtrArray *views;   /* View, which the plan owns. Plain hosts come first. */
    Selection selection;
    GArray *peers;       /* Peer */
    GArray *warnings;    /* Warning: what cannot be done as the project says */
    GArray *ambiguities; /* Ambiguity */
    bool in_project;     /* its views are the project's sources, which hold more than what hosts and devices share */
    bool paired;         /* its devices read another file, which the user has named */
    struct ShaderPlan *shaders; /* NULL unless its devices are shaders: see model/block_plan.h */
    GPtrArray *calls;           /* Call: those that reach its kernels, and those of its file that reach no other unit */
} Unit;

Unit *unit_new(const char *file, const char *reason);
void unit_free(Unit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, unit_free)

static inline const View *unit_view(const Unit *unit, unsigned index)
{
    return unit->views->pdata[index];
}
