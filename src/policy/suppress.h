/* What the configuration, ignore comments and baselines do to a finding that they accept. */
#pragma once

#include "model/finding.h"

/* A note fails nothing, and what was not checked cannot be known to be harmless. */
static inline bool finding_can_be_suppressed(const Finding *finding)
{
    return finding->severity != SEVERITY_NOTE && finding->rule != RULE_UNCHECKED;
}

/* It stays with its file until the run is finished, so that it counts once however many files have it. */
static inline void finding_suppress(Finding *finding)
{
    finding->was_error |= finding->severity == SEVERITY_ERROR;
    finding->turned_off = true;
    finding->severity = SEVERITY_NOTE;
}

/* False again if another file still reports it, since a finding of several files has their gravest severity. */
static inline bool finding_is_suppressed(const Finding *finding)
{
    return finding->turned_off && finding->severity == SEVERITY_NOTE;
}
