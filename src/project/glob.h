/* Patterns for paths, as in .gitignore. */
#pragma once

#include "base/text.h"

/* Whether a relative path matches. '*' stays within one name, and a part "**" stands for any folders. A pattern with
 * no '/' before its end matches at any depth. */
bool glob_matches(const char *glob, const char *path);
/* The same for the path or any folder above it. */
bool glob_covers(const char *glob, const char *path);
/* Whether any of the globs does. */
bool globs_cover(const GPtrArray *globs, const char *path);
