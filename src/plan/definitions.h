/* Gives a handle the declarations of its kernel, by scanning each version of the programs that may have it. */
#pragma once

#include "plan/callees.h"

/* The scans, into which definitions point. They stay for the run. */
typedef GHashTable Builds;

Builds *builds_new(void);
/* Gives each handle its definitions, or its problem. */
void handles_define(Builds *builds, Callees *callees, const GPtrArray *handles);
