/* Where the report goes, and in what form. */
#pragma once

#include "cli/feature.h"

extern const Feature output_feature;

/* One that takes colours and cursor movements. */
bool is_terminal(int descriptor);
/* Writes the report, or the plan's product. */
bool output_write(const Plan *plan, GError **error);
/* Writes all of the text to standard output. */
bool output_print(const GString *text, GError **error);
