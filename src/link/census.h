/* Counts a project's crossings from its text, before and apart from the steps that settle them, so that a step which
 * loses one cannot make the run pass. It counts from both ends: the calls of the runtimes, the kernels that a host
 * names, and whatever has an end in a language that is not read. */
#pragma once

#include "follow/follow.h"
#include "project/project.h"

typedef struct {
    Crossing crossing; /* as it is reported if nothing settles it */
    Rule rule;
    const char *help;
    const char *kernel_file; /* if any call of `crossing.kernel` settles it, where that is defined; else NULL */
    bool is_kept;            /* the kernel's handle is made, and goes to no code that could give it arguments unseen */
} CensusEntry;

typedef struct {
    Project *project;
    const char *folder;        /* of the project, to which the run is narrowed */
    const GPtrArray *followed; /* HostSource: those whose calls were read */
    const GPtrArray *results;  /* Followed: what was found in those */
    const GPtrArray *edited;   /* if only the sources that these files affect were read; else NULL */
} CensusScope;

/* CensusEntry */
GArray *census_take(const CensusScope *scope);
/* Whether a host was seen to get one of the kernels, even if it gives it no arguments. */
bool census_has_handles(const GArray *census);
/* A FileResult for each file that has entries which the run has not settled, with those as its gaps. */
GPtrArray *census_gaps(const GArray *census, const Run *run);
