/* The form in which the reader's answers travel and are cached: one line of numbers, read in the order of writing.
 *
 *     12 1 "float<TAB>1 0 .       is 12, "float", "float" again, and NULL
 *
 * Only the same build reads it. A model has up to a million numbers, and as JSON they took longer than the compile. */
#pragma once

#include "base/text.h"

typedef struct {
    GString *line;
    GHashTable *texts; /* those written so far -> their number, from 1 */
} WireWriter;

WireWriter wire_writer_new(void);
void wire_put_number(WireWriter *writer, uint64_t number);
/* Any bytes, or NULL. They must stay until the line is finished. */
void wire_put_text(WireWriter *writer, const char *text);
/* It is read as a text and two numbers. */
void wire_put_place(WireWriter *writer, const char *file, unsigned line, unsigned column);
void wire_put_texts(WireWriter *writer, const GPtrArray *texts);
/* Frees the writer. The line is ASCII, and has no line break. */
char *wire_finish(WireWriter *writer);

typedef struct {
    const char *at;
    GPtrArray *texts;
    bool is_broken; /* more was asked for than there is. Every number is then 0, and every text NULL. */
} WireReader;

WireReader wire_reader_new(const char *line);
void wire_reader_clear(WireReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WireReader, wire_reader_clear)
uint64_t wire_take_number(WireReader *reader);
const char *wire_take_text(WireReader *reader);
void wire_take_texts(WireReader *reader, GPtrArray *texts);
/* Whether the line held just what was taken. */
bool wire_is_used_up(const WireReader *reader);

/* Each function changes what it is given, or is false. */
typedef struct {
    bool (*place)(const char *file, unsigned *line, unsigned *column, const void *context);
    bool (*text)(GString *text, const void *context);
    const void *context;
} WireRewriter;

/* The lines with each place and each other text rewritten, whatever they describe. NULL if one is refused. */
GString *wire_rewrite(const char *lines, const WireRewriter *rewriter);
