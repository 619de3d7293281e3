/* Sides as the user describes them: in the configuration, and then on the command line. */
#pragma once

#include "settings/settings.h"

/* The sides that the user or the configuration names for a file; none if neither does. Those of shaders, which read no
 * C, are left out. */
GPtrArray *settings_named_sides(const Settings *settings, const char *file);
/* Whether the side is among those that are named for a file, or none is named. */
bool settings_want_side(const Settings *settings, const char *file, const char *name);
/* The side that reads `own` when `file` is checked. The name must be a side's. With no file, only the command line has
 * a say. */
Side *settings_side(const Settings *settings, const char *name, const char *file, const char *own);
/* Whether --side-flag or --side-compiler is for a pass of this compiler. */
bool settings_mention_family(const Settings *settings, const char *family);
/* A compiler or a --cuda-path that the user gives for one side decides the SDK of all. */
void settings_choose_sdks(const Settings *settings);
