/* What --staged and --changed need before a check can start: the files of the commit, a copy of it if the work tree
 * differs, and a run for each project in the repository that has a configuration of its own. Each such run is a process
 * of `kabicheck --changed`. */
#pragma once

#include "model/result.h"
#include "settings/settings.h"

/* The exit status of a run with --hook-if-reached that had nothing to check, and printed nothing. */
enum { STATUS_NOT_REACHED = 3 };

/* False if this run needs none of that, and is to carry on by itself. `words` are the program's arguments. */
bool hook_run(const Settings *settings, char **words, Verdict *verdict);
