/* A reading is the work on one view of C or C++. Its stages follow in their order. */
#pragma once

#include "side/c/harness.h"
#include "side/c/jobs.h"
#include "side/provider.h"

typedef struct Reading {
    const View *view;
    Side *side; /* a copy of the view's; located, unless its result says otherwise */
    SideResult *result;
    Inventory *inventory;
    const char *forced_include;  /* a header that is included first because the file needs it, or NULL */
    const char *handles;         /* declarations that a plain host is lent, as the file needs them; or NULL */
    const char *includes;        /* the start of any source that is generated for this side */
    bool in_project;             /* other files are likely read with the same flags */
    bool skip_bodies;            /* as a rule, because one of them does not compile */
    bool refused_bodies_only;    /* the side failed, and each error lies in the body of a function */
    bool scanned_as_host;        /* a device pass whose inventory is that of its host pass */
    struct Reading *device_pass; /* of a host pass: the one that its next compile gives too; or NULL */
    GArray *entries;             /* Entry */
    Model *artifact; /* what the reader made of the compiled harness, until the result's model is assembled */
} Reading;

static inline bool reading_is_ok(const Reading *reading)
{
    return reading->result->status == SIDE_OK;
}

/* provider.c */
/* That of the file's Nth side, or NULL if another provider reads it. */
const Reading *check_reading(const Check *check, unsigned side);

/* scan.c */
/* Finds the side's compiler, and scans the file. */
void reading_scan(Reading *reading, const Check *check);
/* Scans again, with function bodies. */
void reading_scan_bodies(Reading *reading, const Check *check);
/* Includes this header, or none, before the user's file. */
bool reading_force_include(Reading *reading, const char *forced_include, GError **error);
/* A header that might mend these errors, or NULL. */
const char *reading_include_for(const Reading *reading, const char *errors);

/* entries.c */
/* Gives each side the names that any scan found. */
void entries_from_scans(Check *check);
/* Adds what only the compiled harnesses show. A reading that has gained an entry loses its artifact. */
void entries_from_artifacts(Check *check);

/* measure.c */
/* Compiles the entries, and gives the reading and its `device_pass` an artifact. */
void reading_measure(Reading *reading, const Check *check);

/* assemble.c */
bool reading_has_unscanned_kernels(const Reading *reading);
/* Makes the result's model from the scan and the artifact. */
void reading_assemble(Reading *reading, const Check *check);

/* failure.c */
void reading_fail(Reading *reading, const char *reason);
/* `errors` are the compiler's. */
void reading_refused(Reading *reading, const char *errors);

/* skips.c */
/* Each skips the default sides that do not apply, as far as that can be told by then. */
void skip_by_text(Check *check);
void skip_by_scans(Check *check);
void skip_by_failures(Check *check);
