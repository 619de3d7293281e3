/* Child processes: no shell, a bounded number at a time, a time limit, and none left after a signal. */
#pragma once

#include "base/base.h"

typedef struct {
    GPtrArray *arguments;  /* interned strings; the first is the program */
    const char *folder;    /* where it runs, or NULL for the current folder */
    const char *temporary; /* its TMPDIR, or NULL */
    const char *input;     /* a file for its standard input, or NULL for none */
    unsigned seconds;      /* its time limit, or 0 for the run's */
    bool may_run_away;     /* it is known to ask for all memory at times, so it gets at most 8 GiB */
} Command;

typedef struct {
    int status;
    GString *out;
    GString *err;
} Output;

void command_clear(Command *command);
void output_clear(Output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Command, command_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

typedef void (*ProcessLog)(const char *line);

/* Call once, before any thread starts. From then on a fatal signal ends the children and removes the scratch folder.
 * `log`, which may be NULL, is given each command as a shell would take it. */
void process_start(unsigned jobs, unsigned seconds, ProcessLog log);
unsigned process_jobs(void);
/* Adds a comment to the log of commands. */
void process_remark(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* True if the program ran and exited, with whatever status. False if it could not start, crashed or hung. */
bool process_run(const Command *command, Output *output, GError **error);

/* Calls `work` on each item, on up to `threads` threads, and waits for all. */
void parallel_each(const GPtrArray *items, unsigned threads, GFunc work, void *context);
