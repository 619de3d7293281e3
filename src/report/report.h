/* The formats of a report. Each appends a whole document. */
#pragma once

#include "model/result.h"

typedef struct {
    bool color;
    bool show; /* matching layouts too */
} ReportStyle;

typedef struct {
    const char *name;
    void (*write)(GString *out, const Run *run, ReportStyle style);
} Format;

extern const Format formats[];
extern const unsigned format_count;

void report_text(GString *out, const Run *run, ReportStyle style);
void report_json(GString *out, const Run *run, ReportStyle style);
void report_sarif(GString *out, const Run *run, ReportStyle style);
void report_github(GString *out, const Run *run, ReportStyle style);
void report_gitlab(GString *out, const Run *run, ReportStyle style);

/* For standard error, whatever the format: why something could not be checked. */
void report_failures(GString *out, const Run *run, ReportStyle style);
