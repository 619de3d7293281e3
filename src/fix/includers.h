/* A fix must leave the build whole: the sources that include a changed file are compiled with the change. */
#pragma once

#include "fix/mirror.h"

/* Says which source compiled before the rewrites and does not after them. NULL if there is none, or on an error.
 * `project` may be NULL. */
const char *includers_find_harm(const Settings *settings, Project *project, Mirror *mirror, GError **error);
