/* Plans the crossings: which host sources launch which kernels. */
#pragma once

#include "plan/planner.h"

/* Whether the host source is read whole beside the device source. It is if it names one of its kernels, and either
 * marks a launch or declares a type that the device source declares too. */
bool crossings_tie(const Planner *planner, const Compilation *host, const Compilation *device);
