/* Checks the changes that causes propose, on an edited copy of the project. */
#pragma once

#include "check/check.h"
#include "explain/rewrite.h"

/* Gives the rewritten files (Rewrite) of the proposals that hold: those whose cause's findings are gone, with no new
 * one. The run gains a note for each cause that is left, with the reason. `units` are those of the run's files, and
 * only files below `root` are changed. */
GPtrArray *fixes_verify(Run *run, const GPtrArray *units, const char *root, GError **error);
