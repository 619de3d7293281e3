/* What becomes of a shader that cannot be read or paired. That depends on whether the user asked for it. */
#pragma once

#include "side/provider.h"

/* Compares a unit of shaders, whose sides are laid out. */
void check_shaders(const Check *check);
/* A project that has only shaders does not pass if none of them was compared. */
void check_shaders_finish(Run *run, const GPtrArray *units);
