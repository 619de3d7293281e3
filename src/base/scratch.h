/* The run's temporary folder. It is private to the user, and is made on first use. */
#pragma once

#include "base/base.h"

/* A new empty folder, or NULL. */
const char *scratch_folder(GError **error);
/* Writes a file in a scratch folder and gives its path, or NULL. */
const char *scratch_write(const char *folder, const char *name, const char *text, GError **error);
/* Whether the path lies in the run's temporary folder. */
bool scratch_holds(const char *path);
/* Removes a folder of our own with all that it holds. Links are not followed. */
void folder_remove(const char *folder);
/* Removes one folder early, so that a long run does not fill the disk. */
void scratch_release(const char *folder);

/* Works in this folder instead, and leaves the files there. */
void scratch_keep_in(const char *folder);
/* The same if the folder can be written. What earlier runs left there an hour ago is removed. */
void scratch_keep_for_a_while(const char *folder);
/* Removes everything. No folder can be made afterwards. */
void scratch_remove(void);
