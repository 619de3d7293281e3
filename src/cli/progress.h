/* One line on a terminal's standard error, from the time that the run has taken a second. */
#pragma once

#include "base/base.h"

void progress_start(void);
void progress_update(unsigned done, unsigned total, const char *activity);
/* Clears the line. */
void progress_stop(void);
