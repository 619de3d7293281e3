/* Sides as the user describes them: in the configuration, and then on the command line. */
#pragma once

#include "settings/settings.h"

/* The sides that the user or the configuration names for a file; none if neither does. */
GPtrArray *settings_named_sides(const Settings *settings, const char *file);
/* The side that reads `own` when `file` is checked. The name must be a side's. With no file, only the command line has
 * a say. */
Side *settings_side(const Settings *settings, const char *name, const char *file, const char *own);
/* Whether --side-flag or --side-compiler is for a pass of this compiler. */
bool settings_mention_family(const Settings *settings, const char *family);
