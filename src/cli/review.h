/* What the project and its configuration have to say about a unit's result. */
#pragma once

#include "cli/setup.h"

/* What is known of a unit besides its sides. It stays for the run. */
typedef struct {
    Selection selection; /* first, so that a unit's selection leads to its dossier */
    const char *file;
    GArray *caveats;
    GPtrArray *sources; /* Compilation: those that its sides read */
    bool paired;        /* its devices read another file, which the user has named */
} Dossier;

Dossier *dossier_new(const Setup *setup, const char *file);
/* A Step, for units whose selection is a dossier's. The context is the Setup. */
void review_unit(Check *check, void *context);
/* Takes the findings of rules that are off out of the run. */
void review_finish(Run *run);
