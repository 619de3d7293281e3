/* The macros that a build may give some sources unknown to us, and which names depend on them. */
#pragma once

#include "project/dependence.h"
#include "project/project.h"

typedef struct {
    GHashTable *guesses; /* a macro -> its Guess */
    Dependence *dependence;
} Doubts;

Doubts doubts_new(void);
void doubts_clear(Doubts *doubts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Doubts, doubts_clear)

/* Adds the macros of a file, but for those that its flags settle. `source` is NULL for a file that is no source. */
void doubts_add(Doubts *doubts, const Project *project, const Compilation *source, const char *file,
                const GPtrArray *flags);

static inline bool doubts_are_none(const Doubts *doubts)
{
    return !g_hash_table_size(doubts->guesses);
}

static inline const Guess *doubts_guess(const Doubts *doubts, const char *macro)
{
    return g_hash_table_lookup(doubts->guesses, macro);
}
