#include "text/launchers.h"

#include "base/hash.h"

Marks statement_marks(const Statement *statement)
{
    Marks marks = {0};
    Tokenizer tokenizer = statement_tokens(statement);
    int opened = 0; /* parentheses, just before the token */
    for (Token token; tokenizer_next_code(&tokenizer, &token) && !token_is(token, "{");
         opened = token_is(token, "(") ? opened + 1 : 0) {
        /* __global__ is a macro for __attribute__((global)). */
        if (opened == 2) {
            marks.is_kernel |= token_is(token, "global");
            marks.on_device |= token_is(token, "device") || token_is(token, "constant") || token_is(token, "managed");
            marks.on_host |= token_is(token, "host");
        }
        marks.is_bound |= token_is(token, "virtual") || token_is(token, "override") || token_is(token, "final") ||
                          token_is(token, "friend") || token_is(token, "operator");
    }
    return marks;
}

bool statement_is_device_template(const Statement *statement)
{
    if (!statement->is_template)
        return false;
    Marks marks = statement_marks(statement);
    return marks.is_kernel || (marks.on_device && statement->kind == STATEMENT_OTHER);
}

/* The first word of the text that is in the set of hashes, or NULL. */
static const char *find_word_of(const char *start, const char *end, GHashTable *words)
{
    Tokenizer tokenizer = tokenizer_new(start, (size_t)(end - start));
    for (Token token; tokenizer_next_code(&tokenizer, &token);)
        if (token.kind == TOKEN_WORD && g_hash_table_contains(words, hash_key(hash_token(token))))
            return token.start;
    return NULL;
}

/* Where the first pair of braces ends that is in no other brackets. `depth` of those are open at first. */
static const char *end_of_body(Tokenizer rest, int depth)
{
    for (Token token; tokenizer_next_code(&rest, &token);) {
        depth += token_nesting(token);
        if (depth < 0 || (!depth && token_is(token, "}")))
            return token.start;
    }
    return rest.end;
}

/* Whether a member template, "[](auto n) { ... }" or "[]<class T>(T n) { ... }" has one of the words. */
static bool inner_template_has(const Statement *statement, GHashTable *words)
{
    Tokenizer tokenizer = statement_tokens(statement);
    Token previous = {.start = ""};
    int in_parameters = 0;
    for (Token token; tokenizer_next_code(&tokenizer, &token); previous = token) {
        if (in_parameters || (token_is(previous, "]") && token_is(token, "(")))
            in_parameters += token_nesting(token);
        bool is_head = token_is(previous, "]") && token_is(token, "<") && !g_ascii_isspace(token.start[1]);
        bool starts = (in_parameters && token_is(token, "auto")) || is_head ||
                      (statement->kind == STATEMENT_TYPE && token_is(token, "template"));
        if (starts && find_word_of(token.start, end_of_body(tokenizer, in_parameters), words))
            return true;
    }
    return false;
}

static bool is_libraries_name(const Emitted *emitted, Token name)
{
    FOR_EACH_VALUE (const unsigned, index, emitted_declarers(emitted, name))
        if (emitted_place(emitted, *index)->file->system)
            return true;
    return false;
}

/* A library may call a project's `swap` or operator. */
static bool is_used_unnamed(const Emitted *emitted, const Statement *statement, GHashTable *names)
{
    if (statement_is_device_template(statement))
        return false;
    if (inner_template_has(statement, names) || (statement->is_template && statement->kind == STATEMENT_TYPE))
        return true;
    return statement->is_template &&
           (!statement->name_count || is_libraries_name(emitted, statement_name(emitted->cut, statement, 0)) ||
            statement_class_of_definition(emitted->cut, statement).start);
}

GHashTable *launchers_find(const Emitted *emitted)
{
    g_autoptr(GHashTable) launchers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (unsigned known = UINT_MAX; known != g_hash_table_size(names);) {
        known = g_hash_table_size(names);
        for (unsigned i = 0; i < emitted->cut->statements->len; i++) {
            const Statement *statement = emitted_statement(emitted, i);
            if (emitted_place(emitted, i)->file->system)
                continue;
            const char *use = statement_is_device_template(statement)
                                  ? statement->start
                                  : find_word_of(statement->start, statement->end, names);
            if (!use)
                continue;
            if (is_used_unnamed(emitted, statement, names))
                return NULL;
            g_hash_table_add(launchers, (void *)statement);
            /* A plain function makes its instances whether or not anything calls it. */
            if (statement->body && use > statement->body && !statement->is_template && !statement->evaluable)
                continue;
            for (unsigned name = 0; name < statement->name_count; name++)
                g_hash_table_add(names, hash_key(hash_token(statement_name(emitted->cut, statement, name))));
        }
    }
    return g_steal_pointer(&launchers);
}

static bool declares_template(const Emitted *emitted, unsigned index)
{
    const Statement *statement = emitted_statement(emitted, index);
    if (!emitted_place(emitted, index)->file->system)
        return (statement->kind != STATEMENT_FUNCTION || statement->is_template) &&
               memchr(statement->start, '<', (size_t)(statement->end - statement->start));
    const Scope *outermost = statement->scope;
    while (outermost && outermost->outer)
        outermost = outermost->outer;
    return statement->is_template && outermost && outermost->name && !g_str_equal(outermost->name, "std");
}

bool statement_names_template(const Emitted *emitted, const Statement *statement)
{
    Tokenizer tokenizer = statement_tokens(statement);
    for (Token token; tokenizer_next_code(&tokenizer, &token);)
        FOR_EACH_VALUE (const unsigned, index, token.kind == TOKEN_WORD ? emitted_declarers(emitted, token) : NULL)
            if (declares_template(emitted, *index))
                return true;
    return false;
}
