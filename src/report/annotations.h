/* A run as CI services take it: remarks on lines of a repository. */
#pragma once

#include "model/result.h"

typedef struct {
    const char *path; /* from the top of the repository; absolute outside it; NULL for no place */
    unsigned line;
    unsigned column; /* in characters */
} RepositoryPlace;

typedef struct {
    const Finding *finding; /* NULL for a reason why the check is incomplete */
    const char *rule;
    Severity severity;
    const char *message;
    const char *details; /* the message, then its cause and what to do, a line each */
    RepositoryPlace place;
    const char *fingerprint; /* of no other annotation in the run */
} Annotation;

/* The gravest come first, since services keep only so many. */
GArray *run_annotations(const Run *run);
RepositoryPlace place_of(Location location);
/* What the user should know of the run as a whole, such as the sides that were skipped. */
GPtrArray *run_remarks(const Run *run);

/* Appends the value as a whole document, and takes it. */
void append_document(GString *out, json_t *value);
