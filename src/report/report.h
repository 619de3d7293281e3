/* The formats of a report. Each appends a whole document. */
#pragma once

#include "model/result.h"
#include "settings/settings.h"

typedef struct {
    bool color;
    bool show; /* matching layouts too */
} ReportStyle;

typedef void (*ReportWriter)(GString *out, const Run *run, ReportStyle style);

extern const ReportWriter report_writers[FORMAT_COUNT];

void report_text(GString *out, const Run *run, ReportStyle style);
void report_json(GString *out, const Run *run, ReportStyle style);
void report_sarif(GString *out, const Run *run, ReportStyle style);
void report_github(GString *out, const Run *run, ReportStyle style);
void report_gitlab(GString *out, const Run *run, ReportStyle style);

/* For standard error, whatever the format: why something could not be checked. */
void report_failures(GString *out, const Run *run, ReportStyle style);
/* The same in two parts, since the rest of a long run may be futile once a side has failed. `told` is the set of the
 * causes that have been printed. */
void report_early_failures(GString *out, const FileResult *file, ReportStyle style, GHashTable *told);
void report_remaining_failures(GString *out, const Run *run, ReportStyle style, GHashTable *told);
