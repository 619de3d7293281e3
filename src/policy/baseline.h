/* Baselines: findings that a project has accepted, with their numbers and without their lines. */
#pragma once

#include "model/result.h"

/* Suppresses the findings that the baseline records, and notes its entries that no longer occur. `binaries`
 * tells whether the run was held against any. */
bool baseline_apply(Run *run, const char *path, bool binaries, GError **error);

/* Records the run's findings, and suppresses them. An earlier baseline keeps its entries for what this run did not
 * look at. If that baseline cannot be read, or the run is incomplete, the file is left as it is. */
bool baseline_record(Run *run, const char *path, bool binaries, GError **error);
