/* Follows names through what a preprocessor emitted: from some statements to those that declare what they use, and on.
 * A name counts in whatever scope it is declared, so the answer errs towards too much. */
#pragma once

#include "text/emitted.h"

typedef enum {
    NEEDS_FOR_LAYOUT,  /* what can bear on a layout: no function, unless a constant or a type may depend on it */
    NEEDS_FOR_COMPILE, /* all that must be declared for the statements to compile */
} Purpose;

typedef struct Needs Needs;

Needs *needs_new(const Emitted *emitted, Purpose purpose);
void needs_free(Needs *needs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Needs, needs_free)

/* The indexes (unsigned) of these statements, and of all that they need. */
GArray *needs_of(Needs *needs, const GArray *statements);
/* A digest for each file (EmittedFile), to be freed. It stands for the file's statements, and all of the project's that
 * they need. It is 0 for a file that has only macros and functions. */
uint64_t *needs_digests(Needs *needs, const GPtrArray *files);
/* What the project's files need of the system's: a hash of each name -> one of its declarations, both as hash_key().
 * Which names these are depends on which of a library's headers were included, so only those that two sources both have
 * can be compared. Where those agree, and the compiler and a file's digest too, so do the layouts of that file's types.
 */
GHashTable *needs_of_libraries(Needs *needs);
