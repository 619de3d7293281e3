/* compile_commands.json */
#pragma once

#include "base/json.h"
#include "project/build/learn.h"
#include "project/compilation.h"

#define DATABASE_NAME "compile_commands.json"

typedef struct {
    const char *path;
    GPtrArray *listed;  /* Compilation: the entries of C, C++ and GPU code */
    GPtrArray *absent;  /* the paths of the sources that it names, and that do not exist */
    GPtrArray *foreign; /* the paths of those that it compiles in a language that is not known */
} Database;

/* The database in one of the usual places under the root, or NULL. */
const char *database_find(const char *root);
/* The file's list of entries, or NULL. */
json_t *database_load(const char *path, GError **error);
/* `path` is the file, or its folder. `learnt` is what it came from, or NULL. The lists are there even on failure. */
bool database_read(Database *database, const char *path, const Learnt *learnt, const Trust *trust, GError **error);
void database_clear(Database *database);
/* Leaves it empty, with no path. */
void database_reset(Database *database);
