#include "text/edited_names.h"

#include "text/header_parts.h"

#define PRAGMA_OPERATOR "\\b(_Pragma|__pragma)\\b"
#define DECLARING_TEXT "[;{}]|##|\\b(typedef|using|struct|class|union|enum|virtual)\\b|" PRAGMA_OPERATOR

/* Whether the word fits the pattern, or is a macro that may expand to something that does. */
static bool may_yield(GHashTable *macros, const char *word, const char *expression)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    strings_add(words, word, NULL);
    FOR_EACH (char, each, words) {
        if (!g_hash_table_add(seen, each))
            continue;
        FOR_EACH (const char, definition, g_hash_table_lookup(macros, each)) {
            if (text_matches(definition, expression))
                return true;
            text_capture_all(definition, "([A-Za-z_]\\w*)", words);
        }
    }
    return text_matches(word, expression);
}

static bool part_has_pragma(const HeaderPart *part, GHashTable *macros)
{
    g_autoptr(GPtrArray) words = strings_of_set(part->words);
    FOR_EACH (const char, word, words)
        if (may_yield(macros, word, PRAGMA_OPERATOR))
            return true;
    return false;
}

/* A library's macros are known only by their capitals. */
static bool may_be_macro(GHashTable *macros, const char *word)
{
    return g_hash_table_contains(macros, word) || text_matches(word, "\\A[A-Z_][A-Z0-9_]{2,}\\z");
}

/* `rest` follows a macro's name. ALIGN(16) declares nothing, and DECLARE(Pair) may. */
static bool has_word_as_argument(Tokenizer rest)
{
    int depth = 0;
    for (Token token; tokenizer_next_code(&rest, &token) && (depth || token_is(token, "("));) {
        depth += token_nesting(token);
        if (token.kind == TOKEN_WORD)
            return true;
    }
    return false;
}

static bool macro_may_declare(const Statement *statement, GHashTable *macros)
{
    int depth = 0;
    Tokenizer tokenizer = statement_tokens(statement);
    for (Token token; tokenizer_next_code(&tokenizer, &token); depth += token_nesting(token)) {
        if (depth || token.kind != TOKEN_WORD || word_takes_operand(token) || !may_be_macro(macros, token_text(token)))
            continue;
        if (has_word_as_argument(tokenizer) || may_yield(macros, token_text(token), DECLARING_TEXT))
            return true;
    }
    return false;
}

/* A macro or an includer may have opened a class around the statement, and would then have its layout changed. */
static bool may_be_member(const Statement *statement)
{
    g_autoptr(GString) outside = g_string_new("");
    int depth = 0;
    Tokenizer tokenizer = statement_tokens(statement);
    for (Token token; tokenizer_next_code(&tokenizer, &token); depth += token_nesting(token))
        if (!depth)
            g_string_append_printf(outside, " %s", token_text(token));
    if (statement->kind == STATEMENT_FUNCTION || statement->kind == STATEMENT_FORWARD)
        return text_matches(outside->str, " virtual ");
    return !text_matches(outside->str, " (typedef|using|extern|static|constexpr|inline|__constant__|__device__) ") &&
           !(statement->kind == STATEMENT_TYPE && text_matches(outside->str, "[{(] ;\\z"));
}

/* The cutter takes `Grid (*make)(int);` for a function called Grid. */
static bool has_name_in_parentheses(const Statement *statement)
{
    Tokenizer tokenizer = statement_tokens(statement);
    Token token;
    while (tokenizer_next_code(&tokenizer, &token) && !token_is(token, "("))
        continue;
    return statement->kind == STATEMENT_FUNCTION && tokenizer_next_code(&tokenizer, &token) &&
           strchr("*&", *token.start);
}

/* Adds the names by which other code may use the part. False if it may do so by none. */
static bool add_names(const HeaderParts *header, const HeaderPart *part, GHashTable *macros, GHashTable *names)
{
    const Statement *statement = part->statement;
    if (part->is_miscut || statement->kind == STATEMENT_DIRECTIVE || macro_may_declare(statement, macros))
        return false;
    if (g_str_has_prefix(statement->start, "static_assert") || g_str_has_prefix(statement->start, "_Static_assert") ||
        *statement->start == ';')
        return !part->is_edited;
    if (!statement->name_count || may_be_member(statement) || has_name_in_parentheses(statement))
        return false;
    /* A specialization or an operator that is not edited itself is used only with the type that was. */
    bool is_operator = token_is(statement_name(header->cut, statement, 0), "operator");
    if (part->is_edited && (statement->specializes || is_operator || part_has_pragma(part, macros)))
        return false;
    for (unsigned i = is_operator; i < statement->name_count; i++)
        g_hash_table_add(names, (void *)token_text(statement_name(header->cut, statement, i)));
    Token owner = statement_class_of_definition(header->cut, statement);
    if (owner.start)
        g_hash_table_add(names, (void *)token_text(owner));
    return true;
}

static bool sets_meet(GHashTable *words, GHashTable *names)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, words);
    for (void *word; g_hash_table_iter_next(&each, &word, NULL);)
        if (g_hash_table_contains(names, word))
            return true;
    return false;
}

/* `taken` is the set of the parts whose names have been added. */
static bool add_reached(const HeaderParts *header, GHashTable *macros, GHashTable *names, GHashTable *taken)
{
    FOR_EACH_VALUE (HeaderPart, part, header->parts) {
        if (g_hash_table_contains(taken, part) || !(part->is_edited || sets_meet(part->words, names)))
            continue;
        g_hash_table_add(taken, part);
        if (!add_names(header, part, macros, names))
            return false;
    }
    return true;
}

GPtrArray *edited_names(const char *before, const char *after, GHashTable *macros)
{
    /* One of our comments is about a line, and the lines are not compared. */
    if (strstr(before, "kabicheck") || strstr(after, "kabicheck"))
        return NULL;
    g_autoptr(HeaderParts) old = header_parts_new(before);
    g_autoptr(HeaderParts) new = header_parts_new(after);
    if (!header_parts_compare(old, new))
        return NULL;
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (unsigned known = UINT_MAX; known != g_hash_table_size(taken);) {
        known = g_hash_table_size(taken);
        if (!add_reached(old, macros, names, taken) || !add_reached(new, macros, names, taken))
            return NULL;
    }
    return sets_meet(new->frame_words, names) ? NULL : strings_of_set(names);
}
