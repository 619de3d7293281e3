/* The step that compares a unit's shaders, and accounts for those that could not be found or read. */
#pragma once

#include "settings/settings.h"
#include "side/provider.h"

/* Its sides are laid out. It does nothing for a unit with no shaders. */
void check_shaders(const Check *check);
/* For a run of a whole project: adds a FileResult with a gap for each pair of the configuration, and each comment of a
 * shader's host, that has paired nothing. */
void check_pairs_of_shaders(const Settings *settings, const Run *run, GPtrArray *files);
