/* Finds and reads the compile database, which may also tell where the project is. */
#pragma once

#include "project/compilation.h"
#include "settings/settings.h"

typedef struct {
    const char *root;     /* of the project */
    const char *database; /* its path; NULL if there is none, or it cannot be used */
    GPtrArray *listed;    /* Compilation: its entries */
} BuildRecord;

/* On failure the record is that of a project with no database. */
bool build_record_read(BuildRecord *record, const Settings *settings, GError **error);
