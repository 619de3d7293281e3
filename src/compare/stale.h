/* Holds what was built, or reported, earlier against today's source. */
#pragma once

#include "model/result.h"

/* One image of a binary, or one side of a saved report. What it does not describe is an opaque type. */
typedef struct {
    const char *file;  /* as reports give it */
    const char *label; /* "libk.a(k.o), sm_90" */
    Role role;
    Vendor vendor;
    const char *architecture; /* of an image, or NULL */
    const char *side;         /* of a report, or NULL */
    const char *form;         /* in which it could not be read, or NULL */
    Model *model;             /* NULL if it could not */
} Snapshot;

GPtrArray *snapshots_new(void);
Snapshot *snapshots_add(GPtrArray *snapshots, Snapshot snapshot);

/* The last word of every name under which the run knows a type. */
GPtrArray *stale_type_words(const Run *run);

/* Adds findings to the run, and a note of how much was compared. `name` is what the user called all the snapshots.
 * If nothing was compared, that is an error, unless the run is `partial`: of only a part of the project. */
void compare_snapshots(Run *run, const char *name, const GPtrArray *snapshots, bool partial);
