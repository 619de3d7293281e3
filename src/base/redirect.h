/* A run may read a copy of the work tree in its place, as --staged does. The copy of /home/a/sim is PREFIX/home/a/sim.
 * path_real() then leads into the copy, so that a compile database or a flag may name the work tree. What leaves the
 * run, as a report, a file or an entry of the cache, names the work tree again.
 *
 * Until redirect_start() is called, each function here changes nothing. */
#pragma once

#include "base/text.h"

/* Both paths are absolute and have no link. Call it once, before any path is looked at. */
void redirect_start(const char *work_tree, const char *prefix);

/* Where a path of the work tree is read. Any other path stays as it is. */
const char *redirect_path(const char *path);
/* The user's own path for one that is read. */
const char *redirect_undo(const char *path);

/* The same for each absolute path in a text, which may hold zero bytes, and may have been through g_strescape(). */
void redirect_text(GString *text);
void redirect_undo_text(GString *text);
bool redirect_is_active(void);
