/* The flags with which hosts build their device sources as they run, for those sources' own units. */
#pragma once

#include "plan/callees.h"

/* In that table, it has the flags that all headers get which are built at run time. */
#define ANY_RUN_TIME_SOURCE NULL

/* Adds those of the handles' programs to a table from a device source to its flags. */
void program_flags_take(GHashTable *definitions, Callees *callees, const GPtrArray *handles);
