/* What a preprocessor emitted for a source: its statements, each with its file and the packing in force, and which of
 * them a header takes from outside. */
#pragma once

#include "side/side.h"
#include "text/statements.h"

typedef struct {
    const char *path;  /* NULL for the text that was given, and for the compiler's own definitions */
    const char *spelt; /* as the compiler opened it, through any links */
    bool system;
    GArray *statements; /* unsigned: the indexes of those that it has a part in */
} EmittedFile;

/* Where a statement or a directive stands. */
typedef struct {
    EmittedFile *file;
    unsigned line;
    unsigned depth;   /* of includes */
    uint64_t pragmas; /* stands for the packing and the other pragmas that change layouts */
} EmittedPlace;

typedef struct {
    Statements *cut;
    GArray *statement_places, *directive_places; /* EmittedPlace. That of a line marker is the one that it leads to. */
    GPtrArray *files;                            /* EmittedFile, in the order of their first inclusion */
    GHashTable *declarers;                       /* a name's hash -> GArray of statements' indexes */
} Emitted;

/* `folder` is where the compiler ran, and what lies in `scratch` is no file of the user's. The text must outlive the
 * result. */
Emitted *emitted_parse(const GString *text, const Side *side, const char *folder, const char *scratch);
void emitted_free(Emitted *emitted);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Emitted, emitted_free)

static inline const Statement *emitted_statement(const Emitted *emitted, unsigned index)
{
    return &g_array_index(emitted->cut->statements, Statement, index);
}

static inline const EmittedPlace *emitted_place(const Emitted *emitted, unsigned index)
{
    return &g_array_index(emitted->statement_places, EmittedPlace, index);
}

/* The indexes (unsigned) of the statements that declare the name, or NULL. */
const GArray *emitted_declarers(const Emitted *emitted, Token name);
/* The path on which a cached result rests. nvcc reaches folders through links in `scratch`, which will be gone. */
const char *emitted_file_as_opened(const EmittedFile *file, const char *scratch);
/* Whether a directive of the output is a pragma that changes layouts. */
bool pragma_bears_on_layout(const char *directive);
