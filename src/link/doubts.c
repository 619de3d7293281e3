#include "link/doubts.h"

#include "side/flags.h"

Doubts doubts_new(void)
{
    return (Doubts){.guesses = g_hash_table_new_full(NULL, NULL, NULL, g_free), .dependence = dependence_new()};
}

void doubts_clear(Doubts *doubts)
{
    g_hash_table_unref(doubts->guesses);
    dependence_free(doubts->dependence);
}

void doubts_add(Doubts *doubts, const Project *project, const Compilation *source, const char *file,
                const GPtrArray *flags)
{
    g_autoptr(GArray) guesses = project_guesses(project, source, file);
    FOR_EACH_VALUE (const Guess, guess, guesses) {
        if (doubts_guess(doubts, guess->macro) || flags_have_macro(flags, guess->macro))
            continue;
        g_hash_table_insert(doubts->guesses, (void *)guess->macro, g_memdup2(guess, sizeof *guess));
        dependence_add_macro(doubts->dependence, guess->macro, guess->only_its_value);
    }
}
