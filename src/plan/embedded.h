/* A device source that a host keeps in a string. */
#pragma once

#include "model/call.h"
#include "plan/planner.h"
#include "side/c/flow.h"

/* It finds the project's headers where the host source does, which may be NULL. */
Side *embedded_side(const Planner *planner, const Compilation *host, const char *file, const char *name);
/* Makes the places of a scan of that text point into the host's literals. `string` is the longest, and `files` are
 * where the others may be. */
void embedded_relocate(Location string, const GPtrArray *files, const FlowScan *scan);
/* The files in which these flows have kernels' text. */
GPtrArray *embedded_files(const GPtrArray *flows);
