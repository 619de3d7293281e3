/* An OpenCL source may not compile without what its host defines as it runs. Its calls have verdicts of their own, so
 * that costs only the types which it shares with a host. */
#pragma once

#include "model/result.h"
#include "plan/unit.h"

/* Turns such a failure into a gap, or into none if no host shares anything. False if the unit has no such failure. */
bool fragment_account(FileResult *file, const Unit *unit);
