/* A plain host for a device source whose headers no host source includes. No build has such a side, so it is added only
 * if the user named one, or if the device's compiler has no host pass, as in OpenCL. */
#pragma once

#include "plan/planner.h"

typedef struct {
    const Compilation *source; /* the device source, as a host's */
    Side *side;
    bool required; /* the unit has no other host side */
    const char *prefix;
    GPtrArray *headers;
    const char *text; /* set by lone_host_try(): what it reads; NULL for the whole source */
} LoneHost;

/* Whether the device source would get one if no host source included its headers. */
bool lone_host_may_serve(const Planner *planner, const Compilation *device);
/* NULL if the unit needs none. */
LoneHost *lone_host_new(const Planner *planner, const Unit *unit, const Compilation *device);
void lone_host_free(LoneHost *host);
/* Finds as much of the source as a plain host compiles. Any thread may call it. */
void lone_host_try(LoneHost *host, const Selection *selection);
