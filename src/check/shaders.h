/* The step that compares a unit's shaders, and accounts for those that could not be found or read. */
#pragma once

#include "side/provider.h"

/* Its sides are laid out. It does nothing for a unit with no shaders. */
void check_shaders(const Check *check);
