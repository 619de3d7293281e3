/* Plans the calls by which hosts give kernels their arguments. The sources that may hold one are scanned, their handles
 * are followed, and each call goes to the units of the kernels that it reaches. */
#pragma once

#include "model/fact.h"
#include "plan/planner.h"

/* Follows the calls of the sources under the folder, or with `edited` of those that these files affect, and all calls
 * that reach the targets (Target). It comes before their units are made. False if there is no call. */
bool calls_follow_project(Planner *planner, const GArray *targets, const char *folder, const GPtrArray *edited);
/* The same for a file that is checked by itself. */
void calls_follow_file(Planner *planner, const char *file, const char *device_file);
/* Followed: one for each program and each reading of it; or NULL. */
const GPtrArray *calls_results(const Planner *planner);
/* The sources (HostSource) whose calls were followed, in no order. They stay for the run. */
GPtrArray *calls_sources(const Planner *planner);
/* Gives a side the definitions with which a host builds this device source while it runs. */
void calls_add_definitions(const Planner *planner, const char *file, Side *side);
/* Gives the calls to the plan's units, once those are made. A host source may get a unit for its calls alone. */
void calls_assign(Planner *planner);

/* Whether the host source is read whole beside the device source. It is if it names one of its kernels, and either
 * marks a launch or declares a type that the device source declares too. */
bool calls_tie(const Planner *planner, const Compilation *host, const Compilation *device);
