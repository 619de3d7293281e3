/* Lines for people, in the form of a compiler's. Users' text is shown as text: no byte of it can steer a terminal. */
#pragma once

#include "report/report.h"

typedef enum { PAINT_NONE, PAINT_BOLD, PAINT_ERROR, PAINT_WARNING, PAINT_NOTE, PAINT_GOOD, PAINT_FAINT } Paint;

typedef struct {
    GString *out;
    bool color;
} Writer;

void write_text(Writer *writer, Paint paint, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* "file:line:column: label: message [rule]". With no file, "kabicheck: label: message". `rule` may be NULL. */
void write_headline(Writer *writer, Location location, const char *label, const char *message, const char *rule);
/* The line of source, with a mark under the word at the column if `mark` is set. */
void write_source(Writer *writer, Location location, bool mark);

/* text_table.c */
/* The byte table of a subject; with a path such as "hit", of that member of it. */
void write_subject_table(Writer *writer, const FileResult *file, const Subject *subject, const char *path);
/* The table of the two types that a finding compared. */
void write_pair_table(Writer *writer, const Finding *finding);
