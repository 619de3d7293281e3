/* A source as it includes some headers: how its preprocessors see them, and a text that compiles them so. */
#pragma once

#include "plan/planner.h"

/* From the best to the last resort, unless the source's own code is of interest too. */
typedef enum { TEXT_PREFIX, TEXT_WHOLE, TEXT_EXCERPT } TextKind;

typedef struct {
    const Compilation *source;
    GPtrArray *sides;    /* Side: those that read it */
    const char *prefix;  /* NULL if only the whole source will do */
    GPtrArray *attempts; /* TextTry */
    bool chosen;         /* for some unit, so that another gets its compile for nothing */

    /* Set by includers_preprocess(): */
    /* Each file that it reads -> a key for how it sees that, or NULL if there is nothing to lay out. Equal keys mean
     * equal layouts. The table is NULL if a preprocessor could not tell. */
    GHashTable *keys;
    GHashTable *codes; /* the same files -> a hash of all their code on all sides, bodies too */
    GArray *libraries; /* LibraryName, with the side in each name */
    bool incomplete;   /* a header is missing */
} Includer;

typedef struct {
    const Includer *includer;
    TextKind kind;
    GHashTable *headers; /* those of an excerpt */
    bool tried;

    /* Set by text_try_run(): */
    GPtrArray *texts;   /* for each side; NULL for the whole source */
    const char *errors; /* NULL if it compiles */
} TextTry;

/* The source up to the last of the headers, as the sides read it when `file` is checked. NULL if no side does. */
Includer *includer_get(const Planner *planner, const Compilation *source, const char *file, GHashTable *headers);
/* Stands for its compilers, and for their flags: all, or only those whose effect no preprocessor shows. */
uint64_t includer_compilers(const Includer *includer, bool all_flags);
/* The first way to compile these headers that is not known to fail, or else the last. */
TextTry *includer_next_try(Includer *includer, GHashTable *headers, bool wants_whole);

/* Runs their preprocessors, several at a time, and then tells them apart. */
void includers_preprocess(const GPtrArray *includers);
/* Makes the keys of preprocessed includers differ where they set a library up in different ways. */
void includers_tell_apart(const GPtrArray *includers);

/* These run compilers, and any thread may call them. */
void text_try_run(TextTry *attempt, const Selection *selection);
/* What a scan of the text says against it, or NULL. */
const char *text_errors(const Side *side, const char *file, const char *text, const Selection *selection);
