/* The options that say which sides read a file, and what is compared. */
#pragma once

#include "cli/feature.h"

/* Those of --sides; none if it was not given. */
GPtrArray *sides_named(void);
/* A side as the command line alone describes it. The name must be a side's. */
Side *sides_make(const Plan *plan, const char *name);
/* Whether --side-flag or --side-compiler is for a pass of this compiler. */
bool sides_mention(const char *family);
/* Absolute, or NULL. */
const char *sides_device_file(void);
const Selection *sides_selection(void);
