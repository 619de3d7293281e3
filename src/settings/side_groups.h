/* A name in --side-flag or 'side-flags' means one side, or a group such as "gpu". */
#pragma once

#include "side/side.h"

/* The side of that name. NULL for a group; and, with an error, if the name is neither. */
Side *sides_named(const char *name, GError **error);
bool sides_include(const char *name, const Side *side);
