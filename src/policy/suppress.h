/* What baselines and ignore comments share. */
#pragma once

#include "model/result.h"

/* A note fails nothing, and what was not checked cannot be known to be harmless. */
static inline bool finding_can_be_suppressed(const Finding *finding)
{
    return finding->severity != SEVERITY_NOTE && finding->rule != RULE_UNCHECKED;
}

/* Removes and counts the findings that `accepts` is true of. */
void run_suppress(Run *run, bool (*accepts)(const Finding *finding, void *context), void *context);
