/* Where the report goes, and in what form. */
#pragma once

#include "jobs/progress.h"
#include "settings/settings.h"

/* What shows the progress on standard error, or NULL. */
ProgressDisplay output_progress(void);
/* Writes the report. If there is a `product`, that is all that standard output gets, and the text report goes to
 * standard error. */
bool output_write(const Settings *settings, const Run *run, const GString *product, GError **error);
/* Writes text for people to standard output, or a line of it to standard error. */
bool output_print(GString *text, GError **error);
void output_remark(const char *line);
/* "kabicheck: error: MESSAGE" on standard error. */
void output_error(const char *message);
