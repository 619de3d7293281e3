/* Finds and reads the compile commands, which may also tell where the project is. They are the first of: those of
 * --build, the database that is named, and the newer of what --build learnt earlier and a database in a usual place. */
#pragma once

#include "project/build/database.h"

typedef struct {
    const char *root;  /* of the project */
    Tree *tree;        /* its files, if --build has needed them; else NULL */
    Database database; /* its path is NULL if there is none, or it cannot be used */
    Learnt *learnt;    /* NULL unless --build made it */
} BuildRecord;

/* On failure the record is that of a project with no database. */
bool build_record_read(BuildRecord *record, const Settings *settings, GError **error);
