/* How far a run has come: one counter of steps for the whole run, and the time that is left. */
#pragma once

#include "base/base.h"

typedef struct {
    void (*show)(const char *line); /* on a terminal it replaces the last line, and "" clears that */
    bool terminal;                  /* a line each second; otherwise one every 30 s */
} ProgressDisplay;

/* Until then, steps are counted and nothing is shown. */
void progress_start(ProgressDisplay display);
void progress_stop(void);

/* Adds steps that are to come. `last` says that no more will be added, so that the time left can be told. */
void progress_expect(unsigned steps, bool last);
/* "checking a.cu" */
void progress_begin_step(const char *activity);
void progress_end_step(void);

/* Between the two, the line is off the terminal, and other text can be printed. */
void progress_hide(void);
void progress_unhide(void);

/* "[12/48] checking a.cu (1 min 5 s, about 3 min left)". `left` is negative if it is not known. */
const char *progress_line(unsigned done, unsigned total, const char *activity, int64_t seconds, int64_t left);
