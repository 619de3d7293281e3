/* What a shader's host includes. It is only scanned, and an error in it costs little. So it is given the likeliest
 * header where the project's graph finds none: one of several, or one that is spelt as only Windows would find it. */
#pragma once

#include "project/project.h"

typedef struct {
    GHashTable *files;      /* the set of the source and all that it leads to */
    GPtrArray *namesakes;   /* those of them that have its stem: itself, and its own header */
    GPtrArray *folders;     /* in which those were found, although no flag names them */
    GPtrArray *definitions; /* flags: those that Visual Studio gives the source, if no database lists it */
} HostReach;

typedef struct HostReaches HostReaches;

HostReaches *host_reaches_new(const Tree *tree);
void host_reaches_free(HostReaches *reaches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostReaches, host_reaches_free)

const HostReach *host_reach(HostReaches *reaches, const Compilation *source);
