/* Tells an edit that no compiler's answer about layouts can depend on, and where it has moved the rest of the text.
 * Such an edit changes only comments, spacing, and the bodies of functions that run on the device alone:
 *
 *     struct Params { float dt; int n; };        // any change here counts
 *     __global__ void step(Params p)             // and here
 *     { p.dt *= 2; }                             // but not here, unless it names another type or macro than before */
#pragma once

#include "text/tokens.h"

/* What the project's files of one compile declare. */
typedef struct Vocabulary Vocabulary;

/* `files` are absolute, and must outlive the result. */
Vocabulary *vocabulary_new(const GPtrArray *files);
void vocabulary_free(Vocabulary *vocabulary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vocabulary, vocabulary_free)

typedef struct Edit Edit;

/* Which edits cannot bear on a result. Each kind takes in those before it. */
typedef enum { HARMLESS_NONE, HARMLESS_COMMENTS, HARMLESS_DEVICE_BODIES } Harmless;

/* NULL if the edit may count. */
Edit *edit_compare(const char *before, const char *after, Vocabulary *vocabulary, Harmless harmless);

typedef struct {
    unsigned before, after;
} MovedLine;

/* The edit that only moves these lines (MovedLine). NULL if one would have two places. */
Edit *edit_of_lines(const GArray *lines);
void edit_free(Edit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edit, edit_free)

/* Turns a place of the text before into that of the text after. A column of 0 stays so. False if the place lay within a
 * body that has changed. */
bool edit_move(const Edit *edit, unsigned *line, unsigned *column);
