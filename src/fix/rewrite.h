/* Edits, carried out on the bytes of a file: all that they do not touch stays as it is. */
#pragma once

#include "model/finding.h"
#include "text/source.h"

typedef struct {
    const Source *source;
    GArray *edits; /* Splice, in order */
    GString *text; /* the file with the edits */
} Rewrite;

/* One Rewrite for each file, by path. An edit that repeats or overlaps an earlier one is left out. */
GPtrArray *rewrites_from_edits(GArray *edits);
/* Replaces the files as files_replace() does. Nothing is written if one has changed since it was read. */
bool rewrites_apply(const GPtrArray *rewrites, GError **error);
