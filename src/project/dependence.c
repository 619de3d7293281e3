#include "project/dependence.h"

#include "base/path.h"
#include "text/outline.h"
#include "text/statements.h"

/* What an export macro or a function's mark stands for. */
#define KEEPS_LAYOUT                                                                                           \
    "\\A\\w+(\\s|inline|static|extern|\"C\"|__(host|device|global|forceinline|noinline|inline|restrict)(__)?|" \
    "__declspec\\(dll\\w+\\)|__attribute__\\s*\\(\\(\\s*(visibility|always_inline|unused).*)*\\z"

enum { DEEPEST_CLASS = 16, MOST_ROUNDS = 16, LONGEST_WORD = 255 };

/* The tables lead from a name to the macro on which it depends. */
struct Dependence {
    GHashTable *values;    /* types, constants and macros, on which others may depend in turn */
    GHashTable *existence; /* macros of which it is open whether they are defined */
    GHashTable *ends;      /* functions and variables */
    GHashTable *places;    /* a type's or a constant's name -> the start of the first statement that declares it */
    GArray *guarded;       /* GuardedKernel */
    bool has_grown;
};

Dependence *dependence_new(void)
{
    Dependence *dependence = g_new(Dependence, 1);
    *dependence = (Dependence){.values = g_hash_table_new(g_str_hash, g_str_equal),
                               .existence = g_hash_table_new(g_str_hash, g_str_equal),
                               .ends = g_hash_table_new(g_str_hash, g_str_equal),
                               .places = g_hash_table_new(NULL, NULL),
                               .guarded = g_array_new(false, false, sizeof(GuardedKernel))};
    return dependence;
}

void dependence_free(Dependence *dependence)
{
    g_hash_table_unref(dependence->values);
    g_hash_table_unref(dependence->existence);
    g_hash_table_unref(dependence->ends);
    g_hash_table_unref(dependence->places);
    g_array_unref(dependence->guarded);
    g_free(dependence);
}

static void mark(Dependence *dependence, GHashTable *table, const char *name, const char *macro)
{
    if (!macro || g_hash_table_contains(table, name))
        return;
    g_hash_table_insert(table, (void *)name, (void *)macro);
    dependence->has_grown = true;
}

void dependence_add_macro(Dependence *dependence, const char *macro, bool only_its_value)
{
    mark(dependence, dependence->values, macro, macro);
    if (!only_its_value)
        mark(dependence, dependence->existence, macro, macro);
}

static const char *look_up(GHashTable *table, Token token)
{
    char word[LONGEST_WORD + 1];
    if (token.kind != TOKEN_WORD || token.length > LONGEST_WORD)
        return NULL;
    memcpy(word, token.start, token.length);
    word[token.length] = '\0';
    return g_hash_table_lookup(table, word);
}

static bool asks_if_defined(Token token)
{
    return token.start && (token_is(token, "defined") || token_is(token, "ifdef") || token_is(token, "ifndef"));
}

/* Conditions within the text count too. */
static const char *macro_in(const Dependence *dependence, const char *start, const char *end)
{
    Tokenizer tokenizer = tokenizer_new(start, (size_t)(end - start));
    for (Token token, before = {0}; tokenizer_next(&tokenizer, &token);) {
        const char *macro = look_up(asks_if_defined(before) ? dependence->existence : dependence->values, token);
        if (!macro && token.in_directive && !asks_if_defined(before) && !look_up(dependence->values, token))
            macro = look_up(dependence->existence, token);
        if (macro)
            return macro;
        if (token.kind == TOKEN_WORD)
            before = token;
    }
    return NULL;
}

/* Of the conditions that lead from `outer` into the branch. With `needs_other_arm`, an #if that stands alone is passed
 * over: what it defines is either there or not, and has no second layout. */
static const char *macro_choosing(const Dependence *dependence, const Source *source, const Branch *branch,
                                  const Branch *outer, bool needs_other_arm)
{
    for (; branch && branch != outer; branch = branch->parent) {
        if (needs_other_arm && !branch->first->next)
            continue;
        for (const Branch *arm = branch->first; arm && arm != branch->next; arm = arm->next) {
            const char *macro = macro_in(dependence, source->code + source_offset(source, arm->line),
                                         source->code + source_offset(source, arm->last_line + 1));
            if (macro)
                return macro;
        }
    }
    return NULL;
}

const char *dependence_of_branch(const Dependence *dependence, const Source *source, const Branch *branch)
{
    return macro_choosing(dependence, source, branch, NULL, false);
}

static const Branch *branch_of(const Source *source, const char *place)
{
    return source_branch_at(source, source_line_of(source, (size_t)(place - source->code)));
}

/* The first of these characters before the statement's body, or NULL. */
static const char *find_token(const Statement *statement, const char *text)
{
    Tokenizer tokenizer = statement_tokens(statement);
    for (Token token; tokenizer_next_code(&tokenizer, &token) && token.start != statement->body;)
        if (token_is(token, text))
            return token.start;
    return NULL;
}

/* A function depends on its parameters. A class depends on its head and its members, but for functions that are not
 * virtual. */
static const char *macro_of_statement(const Dependence *dependence, const Source *source, const Statements *all,
                                      const Statement *statement, unsigned depth)
{
    if (statement->kind == STATEMENT_FUNCTION && !statement->evaluable) {
        const char *name =
            statement->name_count ? statement_name(all, statement, statement->name_count - 1).start : statement->start;
        return macro_in(dependence, name, statement->body ? statement->body : statement->end);
    }
    const char *brace = statement->kind == STATEMENT_TYPE ? find_token(statement, "{") : NULL;
    if (!brace || depth == DEEPEST_CLASS || find_token(statement, "enum") == statement->start)
        return macro_in(dependence, statement->start, statement->end);
    const char *macro = macro_in(dependence, statement->start, brace);
    g_autoptr(Statements) members = statements_cut(brace + 1, (size_t)(statement->end - brace - 1));
    FOR_EACH_VALUE (const Statement, member, members->statements) {
        if (macro || (member->kind == STATEMENT_FUNCTION && !find_token(member, "virtual")))
            continue;
        macro = macro_of_statement(dependence, source, members, member, depth + 1);
        if (!macro)
            macro =
                macro_choosing(dependence, source, branch_of(source, member->start), branch_of(source, brace), false);
    }
    return macro;
}

static bool may_spread(const Statement *statement)
{
    if (statement->kind == STATEMENT_FUNCTION)
        return statement->evaluable;
    return statement->kind == STATEMENT_TYPE || find_token(statement, "typedef") || find_token(statement, "using") ||
           find_token(statement, "const") || find_token(statement, "constexpr");
}

static void trace_statement(Dependence *dependence, const Source *source, const Statements *all,
                            const Statement *statement, const char *for_all)
{
    const Branch *branch = branch_of(source, statement->start);
    const char *guard = dependence_of_branch(dependence, source, branch);
    const char *macro = macro_of_statement(dependence, source, all, statement, 0);
    bool spreads = may_spread(statement);
    if (!macro)
        macro = spreads && for_all ? for_all : macro_choosing(dependence, source, branch, NULL, true);
    for (unsigned i = 0; i < statement->name_count; i++) {
        void *name = (void *)token_text(statement_name(all, statement, i));
        if (spreads && !g_hash_table_contains(dependence->places, name))
            g_hash_table_insert(dependence->places, name, (void *)statement->start);
        bool is_second = spreads && g_hash_table_lookup(dependence->places, name) != statement->start;
        mark(dependence, spreads ? dependence->values : dependence->ends, name, is_second && guard ? guard : macro);
    }
    if (guard && statement->body && statement->name_count && !statement->is_template &&
        find_token(statement, "__global__")) {
        GuardedKernel kernel = {.name = token_text(statement_name(all, statement, statement->name_count - 1)),
                                .macro = guard,
                                .file = source->path,
                                .line = source_line_of(source, (size_t)(statement->start - source->code))};
        g_array_append_val(dependence->guarded, kernel);
    }
}

/* Gives the macro on which the packing of the file's types depends, or NULL. Fills `chosen` with the names of the
 * headers that one arm of a conditional includes, each with its macro. */
static const char *trace_directives(Dependence *dependence, const Source *source, GHashTable *chosen)
{
    const char *packing = NULL;
    FOR_EACH_VALUE (const Directive, directive, source->directives) {
        const char *guard = dependence_of_branch(dependence, source, directive->branch);
        const char *name = directive_macro(directive), *rest = directive->rest;
        const char *used = macro_in(dependence, rest + (name ? strlen(name) : 0), rest + strlen(rest));
        if (name) {
            mark(dependence, dependence->existence, name, guard);
            if ((guard || used) && !text_matches(rest, KEEPS_LAYOUT))
                mark(dependence, dependence->values, name, guard ? guard : used);
        } else if (!packing && g_str_equal(directive->name, "pragma") && g_str_has_prefix(rest, "pack")) {
            packing = guard ? guard : used;
        } else if (guard && directive_includes(directive) && *rest == '"' && directive->branch->first->next) {
            g_hash_table_insert(chosen, (void *)path_name(intern_span(rest + 1, strcspn(rest + 1, "\""))),
                                (void *)guard);
        }
    }
    return packing;
}

void dependence_trace(Dependence *dependence, const GPtrArray *files)
{
    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    for (unsigned round = 0; dependence->has_grown && round < MOST_ROUNDS; round++) {
        dependence->has_grown = false;
        g_array_set_size(dependence->guarded, 0);
        unsigned chosen_before = g_hash_table_size(chosen);
        FOR_EACH (const char, path, files) {
            const Source *source = source_get(path);
            if (!source)
                continue;
            const char *for_all = trace_directives(dependence, source, chosen);
            if (!for_all)
                for_all = g_hash_table_lookup(chosen, path_name(path));
            g_autoptr(Statements) all = statements_cut(source->code, source->length);
            FOR_EACH_VALUE (const Statement, statement, all->statements)
                if (statement->kind != STATEMENT_FORWARD && statement->kind != STATEMENT_DIRECTIVE)
                    trace_statement(dependence, source, all, statement, for_all);
        }
        dependence->has_grown |= g_hash_table_size(chosen) > chosen_before;
    }
}

const char *dependence_of(const Dependence *dependence, const char *name)
{
    Tokenizer tokenizer = tokenizer_new(name ? name : "", name ? strlen(name) : 0);
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        const char *macro = look_up(dependence->values, token);
        if (macro || (macro = look_up(dependence->ends, token)))
            return macro;
    }
    return NULL;
}

const GArray *dependence_guarded_kernels(const Dependence *dependence)
{
    return dependence->guarded;
}
