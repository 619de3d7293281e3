/* Baselines: findings that a project has accepted, with their numbers and without their lines. */
#pragma once

#include "model/result.h"

typedef struct Baseline Baseline;

/* NULL if it is absent or damaged. */
Baseline *baseline_read(const char *path, GError **error);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)
/* An entry accepts as many findings as it recorded, of its cause, in its function, and no graver than they were. */
bool baseline_accepts(Baseline *baseline, const Finding *finding);
/* Notes the entries whose findings have changed or no longer occur. The run still has its suppressed findings.
 * `binaries` tells whether it was held against any. */
void baseline_add_notes(const Baseline *baseline, Run *run, bool binaries);

/* Records the run's findings, and suppresses them. An earlier baseline keeps its entries for what this run did not
 * look at. If that baseline cannot be read, or the run is incomplete, the file is left as it is. */
bool baseline_record(Run *run, const char *path, bool binaries, GError **error);
