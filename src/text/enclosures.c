#include "text/enclosures.h"

#include "text/source.h"

struct Enclosures {
    GHashTable *files; /* a path -> GPtrArray: for each line, its function's name or NULL */
};

Enclosures *enclosures_new(void)
{
    Enclosures *enclosures = g_new(Enclosures, 1);
    enclosures->files = table_of_lists();
    return enclosures;
}

void enclosures_free(Enclosures *enclosures)
{
    g_hash_table_unref(enclosures->files);
    g_free(enclosures);
}

/* Moves past the brace that closes the one before, and gives its place. */
static const char *skip_body(Tokenizer *tokenizer)
{
    int depth = 1;
    for (Token token; depth && tokenizer_next_code(tokenizer, &token);)
        depth += token_is(token, "{") - token_is(token, "}");
    return tokenizer->at - 1;
}

/* A function is the first word before a parenthesis in a declaration that has a body. Attributes start with "__". */
static GPtrArray *functions_by_line(const Source *source)
{
    GPtrArray *names = g_ptr_array_new();
    g_ptr_array_set_size(names, (int)source_line_count(source) + 2);
    Tokenizer tokenizer = tokenizer_new(source->text, source->length);
    const char *name = NULL;
    for (Token before = {.kind = TOKEN_PUNCTUATION}, token; tokenizer_next_code(&tokenizer, &token); before = token) {
        if (token_is(token, "(") && !name && before.kind == TOKEN_WORD && !g_str_has_prefix(before.start, "__"))
            name = token_text(before);
        if (token_is(token, "{") && name) {
            unsigned last = source_line_of(source, (size_t)(skip_body(&tokenizer) - source->text));
            for (unsigned line = source_line_of(source, (size_t)(token.start - source->text)); line <= last; line++)
                names->pdata[line] = (void *)name;
        }
        if (token_is(token, "{") || token_is(token, "}") || token_is(token, ";"))
            name = NULL;
    }
    return names;
}

const char *enclosing_function(Enclosures *enclosures, const char *file, unsigned line)
{
    const Source *source = source_get(file);
    if (!source)
        return NULL;
    if (!g_hash_table_contains(enclosures->files, file))
        g_hash_table_insert(enclosures->files, (void *)file, functions_by_line(source));
    const GPtrArray *names = g_hash_table_lookup(enclosures->files, file);
    return line < names->len ? names->pdata[line] : NULL;
}
