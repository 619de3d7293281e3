/* What git knows of a folder's files. Paths are absolute and interned. */
#pragma once

#include "base/text.h"

/* Runs git in the folder, with another index than the repository's if that is not NULL. Gives what it printed, or NULL.
 */
GString *git_output(const char *folder, const char *index, const char *const *words, GError **error);
/* The same, as the parts that zero bytes end. */
GPtrArray *git_records(const char *folder, const char *index, const char *const *words, GError **error);

/* Adds to the set what git ignores under the folder: files that are not committed, and folders that hold nothing else.
 * The folder need not be in a repository, since a project that came as an archive still has its .gitignore. */
bool git_list_ignored(const char *folder, GHashTable *ignored, GError **error);

/* Adds the committed files under a folder of a repository. Those that a sparse checkout leaves out go to `absent`. */
bool git_list_committed(const char *folder, GPtrArray *files, GPtrArray *absent, GError **error);
