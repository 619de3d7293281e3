/* Where the report goes, and in what form. */
#pragma once

#include "check/check.h"
#include "jobs/progress.h"
#include "report/text.h"

/* What shows the progress on standard error. */
ProgressDisplay output_progress(void);

/* What has been printed of a report while its run goes on. The report then leaves that out. */
typedef struct {
    const Settings *settings;
    TextReport *text;     /* NULL until a file has finished */
    GHashTable *failures; /* the causes that have been told */
} EarlyReport;

/* Prints errors as their files finish, where the task and the format allow that. */
FileListener output_listener(EarlyReport *early);
/* Writes the report. If there is a `product`, that is all that standard output gets, and the text report goes to
 * standard error. */
bool output_write(const EarlyReport *early, const Run *run, const GString *product, GError **error);
/* Writes, in the chosen format, the report of a run that failed before it checked anything. */
void output_write_failure(const Settings *settings, const char *message);
/* Writes text for people to standard output, or a line of it to standard error. */
bool output_print(GString *text, GError **error);
void output_remark(const char *line);
/* "kabicheck: error: MESSAGE" on standard error. */
void output_error(const char *message);

/* All that was printed since this was first called, but for the progress; and the way to print it again. */
const GString *output_transcript(void);
bool output_repeat(const char *parts, size_t size, GError **error);
