#include "text/outline.h"

#include "text/statements.h"

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

void words_add(GHashTable *words, const char *text)
{
    while (*text) {
        size_t length = word_length(text);
        if (length && !g_ascii_isdigit(*text))
            g_hash_table_add(words, (void *)intern_span(text, length));
        text += MAX(length, 1);
    }
}

const char *directive_macro(const Directive *directive)
{
    bool names = g_str_equal(directive->name, "define") || g_str_equal(directive->name, "undef");
    return names ? intern_span(directive->rest, word_length(directive->rest)) : NULL;
}

char *source_bare_code(const Source *source)
{
    char *bare = g_memdup2(source->code, source->length + 1);
    Tokenizer tokenizer = tokenizer_new(source->code, source->length);
    for (Token token; tokenizer_next(&tokenizer, &token);)
        if (token.in_directive || token.kind == TOKEN_DIRECTIVE || token.kind == TOKEN_LITERAL)
            memset(bare + (token.start - source->code), ' ', token.length);
    return bare;
}

/* Macros are not expanded here, so in "KERNEL(void) run(int n) {" it is the last word before a parenthesis. */
static const char *function_name(const Statement *statement)
{
    Token name = {0}, previous = {0};
    int depth = 0;
    Tokenizer tokenizer = statement_tokens(statement);
    for (Token token; tokenizer_next_code(&tokenizer, &token) && token.start != statement->body; previous = token) {
        if (!depth && token_is(token, "(") && previous.start && previous.kind == TOKEN_WORD &&
            !word_takes_operand(previous))
            name = previous;
        depth += token_nesting(token);
    }
    return name.start ? token_text(name) : NULL;
}

static void add_data(Outline *outline, const Statements *all, const Statement *statement)
{
    bool is_type = statement->kind == STATEMENT_TYPE, is_constant = false;
    unsigned next = 0;
    int depth = 0;
    Tokenizer tokenizer = statement_tokens(statement);
    for (Token token; next < statement->name_count && tokenizer_next_code(&tokenizer, &token);) {
        depth += token_nesting(token);
        is_type |= token_is(token, "typedef") || token_is(token, "using");
        is_constant |= token_is(token, "const") || token_is(token, "constexpr");
        if (token.start != statement_name(all, statement, next).start)
            continue;
        next++;
        /* In "struct ALIGNED(16) A", the first is a macro. A name between braces is an enumerator. */
        Declaration declaration = {token_text(token), .is_type = is_type && !depth};
        if ((is_type || is_constant) && token.start[token.length] != '(')
            g_array_append_val(outline->declarations, declaration);
    }
}

static void find_declarations(Outline *outline, const Source *source)
{
    g_autoptr(Statements) all = statements_cut(source->code, source->length);
    FOR_EACH_VALUE (const Statement, statement, all->statements) {
        Declaration function = {statement->body ? function_name(statement) : NULL, .is_function = true};
        if (function.name)
            g_array_append_val(outline->declarations, function);
        else if (statement->kind == STATEMENT_TYPE || statement->kind == STATEMENT_OTHER)
            add_data(outline, all, statement);
    }
}

const Outline *outline_get(const char *path)
{
    static GHashTable *outlines;
    if (!outlines)
        outlines = g_hash_table_new(NULL, NULL);
    Outline *outline = g_hash_table_lookup(outlines, path);
    if (outline)
        return outline;
    outline = g_new(Outline, 1);
    *outline = (Outline){g_hash_table_new(NULL, NULL), g_array_new(false, false, sizeof(Declaration))};
    g_hash_table_insert(outlines, (void *)path, outline);
    const Source *source = source_get(path);
    if (source) {
        words_add(outline->words, source->code);
        find_declarations(outline, source);
    }
    return outline;
}

GPtrArray *tree_definitions(const Tree *tree)
{
    GPtrArray *definitions = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, tree->by_name);
    for (void *namesakes; g_hash_table_iter_next(&each, NULL, &namesakes);) {
        FOR_EACH (const char, path, namesakes) {
            FOR_EACH_VALUE (Directive, directive, source_directives(path))
                if (g_str_equal(directive->name, "define"))
                    g_ptr_array_add(definitions, directive);
        }
    }
    return definitions;
}
