/* compile_commands.json */
#pragma once

#include "project/compilation.h"

/* The database in one of the usual places under the root, or NULL. */
const char *database_find(const char *root);
/* Adds a Compilation for each entry whose source exists. `path` is the file, or its folder. Gives the file, or NULL. */
const char *database_read(const char *path, const Trust *trust, GPtrArray *compilations, GError **error);
