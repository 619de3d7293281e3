/* The commit that git's index would make. Neither the index nor the work tree is written. Paths are absolute. */
#pragma once

#include "base/text.h"

typedef struct {
    GPtrArray *edited; /* what the commit adds, changes or deletes: files, links and submodules */
    bool needs_copy;   /* the work tree differs from it in something that a check may read */
} Staged;

bool staged_read(Staged *staged, const char *work_tree, GError **error);
/* Each of these files that the commit edits -> its text in the last commit. The table is empty if the commit also
 * changes a link or a submodule, since a path may then have led to another text. */
GHashTable *staged_texts_before(const char *folder, const GPtrArray *files);
/* Writes the commit's files to PREFIX/WORK-TREE. What git does not track and the build made, such as a generated header
 * or a compile database, is there too, and so are links to all that lies around the work tree. */
bool staged_copy(const char *work_tree, const char *prefix, GError **error);
