/* Where a host's flags are only a guess, a macro of its build may turn calls on, or change what they pass. */
#include "link/census/parts.h"

#include "base/path.h"
#include "link/doubts.h"
#include "model/runtime.h"

static void add_gap(Census *census, Location place, const Guess *guess)
{
    CensusEntry entry = {
        .crossing = {.kind = CROSSING_SOURCE,
                     .status = CROSSING_UNCHECKED,
                     .location = place,
                     .reason = intern_format("it depends on '%s', a macro %s", guess->macro, guess->reason)},
        .rule = RULE_PARTLY_CHECKED,
        .help = guess->help};
    g_array_append_val(census->entries, entry);
}

static bool is_call_for_kernels(const char *word)
{
    return runtime_function(API_KERNELS, word) != NULL;
}

/* One gap stands for all the calls of a branch. */
static void doubt_branches(Census *census, const Doubts *doubts, const Source *source)
{
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    for (Token token; tokenizer_next_code(&tokenizer, &token);) {
        if (token.kind != TOKEN_WORD || !is_call_for_kernels(token_text(token)))
            continue;
        Location place = census_location(source, token.start);
        const Branch *branch = source_branch_at(source, place.line);
        const char *macro = branch ? dependence_of_branch(doubts->dependence, source, branch) : NULL;
        if (macro && !census_line_is_compiled(census, place) && g_hash_table_add(reported, (void *)branch))
            add_gap(census, place, doubts_guess(doubts, macro));
    }
}

static bool is_before_expression(Token word)
{
    return token_is(word, "sizeof") || token_is(word, "return") || token_is(word, "else");
}

/* `COUNT value;` and then `&value`, in a source that passes arguments by their addresses. */
static void doubt_variables(Census *census, const Doubts *doubts, const Source *source)
{
    g_autoptr(GHashTable) macros = g_hash_table_new(NULL, NULL); /* a variable's name -> what its type depends on */
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    for (Token before = {.kind = TOKEN_PUNCTUATION, .start = ";", .length = 1}, token;
         tokenizer_next_code(&tokenizer, &token); before = token) {
        if (token.kind != TOKEN_WORD)
            continue;
        void *name = (void *)token_text(token);
        if (before.kind == TOKEN_WORD && !is_before_expression(before))
            g_hash_table_insert(macros, name, (void *)dependence_of(doubts->dependence, token_text(before)));
        else if (token_is(before, "&") && g_hash_table_lookup(macros, name))
            add_gap(census, census_location(source, token.start),
                    doubts_guess(doubts, g_hash_table_lookup(macros, name)));
    }
}

static bool calls_for_kernels(const Source *source)
{
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    for (Token token; tokenizer_next(&tokenizer, &token);)
        if (token.kind == TOKEN_WORD && is_call_for_kernels(token_text(token)))
            return true;
    return false;
}

static void doubt_host(Census *census, const Compilation *host)
{
    g_auto(Doubts) doubts = doubts_new();
    doubts_add(&doubts, census->scope->project, host, host->file, host->given);
    if (doubts_are_none(&doubts))
        return;
    g_autoptr(GPtrArray) callers = g_ptr_array_new();
    FOR_EACH (const char, file, compilation_reach(host)->files)
        if ((file == host->file || path_is_included_source(file)) && source_get(file) &&
            calls_for_kernels(source_get(file)))
            g_ptr_array_add(callers, (void *)source_get(file));
    if (callers->len)
        dependence_trace(doubts.dependence, compilation_reach(host)->files);
    FOR_EACH (const Source, source, callers) {
        doubt_branches(census, &doubts, source);
        doubt_variables(census, &doubts, source);
    }
}

void census_add_guesses(Census *census)
{
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
    FOR_EACH (const HostSource, source, census->scope->followed)
        g_hash_table_add(followed, (void *)source->file);
    FOR_EACH (const Compilation, host, census->scope->project->hosts)
        if (g_hash_table_contains(followed, host->file) && census_covers(census, host->file))
            doubt_host(census, host);
}
