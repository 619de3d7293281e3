/* One line on a terminal's standard error, from the time that the run has taken a second. */
#pragma once

#include "base/base.h"

/* Replaces the line; "" clears it. */
typedef void (*ProgressDisplay)(const char *line);

/* With no display, nothing is shown. */
void progress_start(ProgressDisplay display);
void progress_update(unsigned done, unsigned total, const char *activity);
/* Clears the line. */
void progress_stop(void);
