/* Compares two texts of a header, statement by statement, in all of their branches. */
#pragma once

#include "text/statements.h"

typedef struct {
    const Statement *statement;
    uint64_t hash;     /* of its tokens, and of the directives that are in force there */
    GHashTable *words; /* a set */
    bool is_miscut;    /* after the preprocessor, it may begin or end elsewhere, or have another name */
    bool is_edited;    /* the other text has none like it */
} HeaderPart;

typedef struct {
    Statements *cut;
    GArray *parts;           /* HeaderPart: one for each statement */
    uint64_t frame;          /* stands for the namespaces, and for all directives but the conditionals */
    GHashTable *frame_words; /* the set of those directives' words */
} HeaderParts;

/* The text must outlive the result. */
HeaderParts *header_parts_new(const char *text);
void header_parts_free(HeaderParts *header);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeaderParts, header_parts_free)

/* Marks the edited parts of both. False if more differs: the frame, or the order of the other parts. */
bool header_parts_compare(HeaderParts *before, HeaderParts *after);
