/* Where the report goes, and in what form. */
#pragma once

#include "cli/feature.h"

extern const Feature output_feature;

/* Shows progress on a terminal, once the run has taken a second. */
void output_progress(unsigned done, unsigned total, const char *path);
/* Writes the report, or the plan's product. */
bool output_write(const Plan *plan, GError **error);
/* Writes all of the text to standard output. */
bool output_print(const GString *text, GError **error);
