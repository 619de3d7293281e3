/* An edited copy of a project, on which a fix is tried. /a/b.h is copied to SCRATCH/a/b.h. */
#pragma once

#include "fix/rewrite.h"
#include "plan/plan.h"

typedef struct {
    const char *folder;
    const GPtrArray *rewrites;
    GHashTable *copied; /* the paths of the originals */
} Mirror;

/* It has no files yet. */
Mirror *mirror_new(const GPtrArray *rewrites, GError **error);
void mirror_free(Mirror *mirror);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mirror, mirror_free)
/* Copies those of the files that it lacks, with the rewrites. */
bool mirror_copy(Mirror *mirror, const GPtrArray *files, GError **error);
/* The view, as it reads the files that have been copied. */
View *mirror_view(const Mirror *mirror, const View *view);

/* Checks again, under the same policy, each of the run's files that reads a rewritten one. */
Run *mirror_check(Mirror *mirror, const Settings *settings, const Plan *plan, const Run *run, GError **error);
