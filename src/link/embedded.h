/* A device source that a host keeps in a string. */
#pragma once

#include "model/call.h"
#include "plan/planner.h"
#include "side/c/flow.h"

/* With the headers that are given with it in the place of their #includes. */
const char *embedded_text(const Program *program);
/* It finds the project's headers where the host source does, which may be NULL. */
Side *embedded_side(const Planner *planner, const Compilation *host, const char *file, const char *name);
/* Makes the places of a scan of that text point into the string. */
void embedded_relocate(const Program *program, const FlowScan *scan);
