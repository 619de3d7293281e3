/* Where a host's flags are only a guess, a macro of its build may turn calls on, or change what they pass. */
#include "link/census/parts.h"

#include "base/path.h"
#include "model/runtime.h"
#include "project/dependence.h"
#include "side/flags.h"

typedef struct {
    Census *census;
    const Compilation *host;
    GArray *guesses; /* Guess */
    Dependence *dependence;
} HostDoubts;

static void add_gap(const HostDoubts *doubts, Location place, const char *macro)
{
    FOR_EACH_VALUE (const Guess, guess, doubts->guesses) {
        if (guess->macro != macro)
            continue;
        CensusEntry entry = {
            .crossing = {.kind = CROSSING_SOURCE,
                         .status = CROSSING_UNCHECKED,
                         .location = place,
                         .reason = intern_format("it depends on '%s', a macro %s", macro, guess->reason)},
            .rule = RULE_PARTLY_CHECKED,
            .help = guess->help};
        g_array_append_val(doubts->census->entries, entry);
        return;
    }
}

static bool is_left_out(const HostDoubts *doubts, Location place)
{
    bool was_read = false;
    FOR_EACH (const HostSource, source, doubts->census->scope->followed) {
        if (flow_compiles_line(source->flow, place.file, place.line))
            return false;
        was_read |= source->file == doubts->host->file;
    }
    return was_read;
}

static bool is_call_for_kernels(const char *word)
{
    return runtime_function(API_KERNELS, word) != NULL;
}

/* One gap stands for all the calls of a branch. */
static void doubt_branches(const HostDoubts *doubts, const Source *source)
{
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    for (Token token; tokenizer_next_code(&tokenizer, &token);) {
        if (token.kind != TOKEN_WORD || !is_call_for_kernels(token_text(token)))
            continue;
        Location place = census_location(source, token.start);
        const Branch *branch = source_branch_at(source, place.line);
        const char *macro = branch ? dependence_of_branch(doubts->dependence, source, branch) : NULL;
        if (macro && is_left_out(doubts, place) && g_hash_table_add(reported, (void *)branch))
            add_gap(doubts, place, macro);
    }
}

static bool is_before_expression(Token word)
{
    return token_is(word, "sizeof") || token_is(word, "return") || token_is(word, "else");
}

/* `COUNT value;` and then `&value`, in a source that passes arguments by their addresses. */
static void doubt_variables(const HostDoubts *doubts, const Source *source)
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
            add_gap(doubts, census_location(source, token.start), g_hash_table_lookup(macros, name));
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
    g_autoptr(GArray) guesses = project_guesses(census->scope->project, host, host->file);
    if (!guesses || !guesses->len)
        return;
    g_autoptr(Dependence) dependence = dependence_new();
    FOR_EACH_VALUE (const Guess, guess, guesses)
        if (!flags_have_macro(host->given, guess->macro))
            dependence_add_macro(dependence, guess->macro, guess->only_its_value);
    dependence_trace(dependence, compilation_reach(host)->files);
    HostDoubts doubts = {.census = census, .host = host, .guesses = guesses, .dependence = dependence};
    FOR_EACH (const char, file, compilation_reach(host)->files) {
        const Source *source = source_get(file);
        bool is_own = file == host->file || path_is_included_source(file);
        if (!is_own || !source || !calls_for_kernels(source))
            continue;
        doubt_branches(&doubts, source);
        doubt_variables(&doubts, source);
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
