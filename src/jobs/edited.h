/* Lets a cached result outlast an edit that cannot bear on it, as text/edit.h tells them. The cache keeps the text that
 * the result was made from, and the result's places move with the edit. */
#pragma once

#include "text/edit.h"

/* The harmless edits of the files that one result rests on. */
typedef struct Edits Edits;

/* `files` are all of the project's that it rests on. They must outlive the result, and only edits_add() needs them. */
Edits *edits_new(const GPtrArray *files);
void edits_free(Edits *edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edits, edits_free)

/* Keeps the file's text under the SHA-1 sum that it has now. */
void edits_keep_text(const char *path, const char *sum);
/* Compares the file with the text that had this sum. False if the difference may count. */
bool edits_add(Edits *edits, const char *path, const char *sum, Harmless harmless);
/* Each of these lines of the files had the first number, and has the second. False if one would have two places. */
bool edits_add_lines(Edits *edits, const GPtrArray *files, const unsigned *before, const unsigned *after);
/* The result, which is made of lines of base/wire.h, with its places moved. NULL if one lay in text that is gone. */
GBytes *edits_apply(const Edits *edits, GBytes *result);
