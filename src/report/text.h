/* The report for people, written while the check runs: errors as their files finish, and the rest at the end, where it
 * can be counted. Nothing is said twice. report_text() is the same with no file added. */
#pragma once

#include "report/report.h"

typedef struct TextReport TextReport;

TextReport *text_report_new(ReportStyle style);
void text_report_free(TextReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextReport, text_report_free)

/* Appends an entry for each cause that has an error among these findings and was not shown before. The caller leaves
 * out what is suppressed. Findings may be given again, and may be freed afterwards. */
void text_report_add(TextReport *report, GString *out, const GPtrArray *findings);
/* Appends what has not been shown of the whole run, and the summary last. */
void text_report_finish(TextReport *report, GString *out, const Run *run);
