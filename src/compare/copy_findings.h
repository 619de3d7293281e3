/* Lists each copy as a crossing, and reports its fault. */
#pragma once

#include "model/call.h"
#include "model/selection.h"

/* For a call of the kind CALL_COPY. */
void compare_variable_copy(FileResult *file, const Call *call, const Selection *selection);
