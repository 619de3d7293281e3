/* Chooses the sources in whose context some headers are compiled: as few as show each header in each of its states. */
#pragma once

#include "model/warning.h"
#include "plan/excerpt.h"
#include "project/project.h"

typedef struct {
    const Compilation *source;
    const char *excerpt; /* NULL for the whole source */
} Context;

/* Scans the context. Adds the project's files that were read to `read`, and gives the errors, or NULL. */
typedef const char *(*Trial)(Context context, GHashTable *read, void *data);

typedef struct {
    const Project *project;
    const Compilation *device; /* whose hosts are sought; NULL if devices are */
    Shared shared;
    GHashTable *others; /* what other device sources read, or NULL. An excerpt that has those too serves them all. */
    Trial trial;
    void *data;
    GArray *warnings; /* gains a Warning for each context that is left out */
} Inquiry;

/* Gives Context, for some of the candidates (Compilation). One that does not compile is among them if no other reads
 * its headers. */
GArray *contexts_choose(const Inquiry *inquiry, const GPtrArray *candidates);

/* The set of shared headers in which the candidate has a say. */
GHashTable *inquiry_headers(const Inquiry *inquiry, const Compilation *source);

/* Whether the host source must be read whole, for a launch of the device source's kernels or a struct typed twice. */
bool host_is_tied(const Project *project, const Compilation *host, const Compilation *device);
