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

/* What stands outside the brackets of a statement's head. */
typedef struct {
    bool is_local;    /* static or inline */
    bool has_linkage; /* extern "C" */
    bool is_extern, is_alias, is_constant, is_for_device;
    /* Macros are not expanded here, so in "KERNEL(void) run(int n) {" the function is the last word before a
     * parenthesis. */
    Token function, scope; /* the word before its "::" */
} Specifiers;

static Specifiers specifiers_of(const Mention *mention)
{
    Specifiers head = {0};
    Token before[3] = {0};
    int depth = 0;
    Tokenizer tokenizer = tokenizer_new(mention->start, (size_t)(mention->end - mention->start));
    for (Token token; tokenizer_next_code(&tokenizer, &token) && (depth || !token_is(token, "="));) {
        if (!depth) {
            head.is_local |=
                token_is(token, "static") || token_is(token, "inline") || token_is(token, "__forceinline__");
            head.has_linkage |= token.kind == TOKEN_LITERAL;
            head.is_extern |= token_is(token, "extern");
            head.is_alias |= token_is(token, "typedef") || token_is(token, "using");
            head.is_constant |= token_is(token, "const") || token_is(token, "constexpr");
            head.is_for_device |= token_is(token, "__constant__") || token_is(token, "__device__");
        }
        if (!depth && token_is(token, "(") && before[0].start && before[0].kind == TOKEN_WORD &&
            !word_takes_operand(before[0])) {
            head.function = before[0];
            head.scope = before[1].start && token_is(before[1], "::") ? before[2] : (Token){0};
        }
        depth += token_nesting(token);
        before[2] = before[1];
        before[1] = before[0];
        before[0] = token;
    }
    return head;
}

static void add_mention(Outline *outline, Token name, MentionKind kind, Mention mention)
{
    mention.name = token_text(name);
    mention.kind = kind;
    g_array_append_val(outline->mentions, mention);
}

static void add_function(Outline *outline, const Statement *statement, const Specifiers *head, Mention mention)
{
    if (!head->function.start)
        return;
    if (statement->body)
        g_array_append_vals(outline->declarations, &(Declaration){token_text(head->function), .is_function = true}, 1);
    if (head->is_local || statement->is_template)
        return;
    add_mention(outline, head->function, statement->body ? MENTION_DEFINES : MENTION_DECLARES, mention);
    if (head->scope.start)
        add_mention(outline, head->scope, statement->body ? MENTION_DEFINES : MENTION_DECLARES, mention);
}

static MentionKind kind_of_data(const Statement *statement, const Specifiers *head)
{
    if (statement->kind == STATEMENT_TYPE)
        return MENTION_RECORD;
    if (head->is_alias || (head->is_constant && !head->is_extern && !head->is_for_device))
        return MENTION_ALIAS;
    return head->is_extern ? MENTION_DECLARES : MENTION_DEFINES;
}

static bool is_enumerator(Token name, const Statement *statement)
{
    size_t before = (size_t)(name.start - statement->start);
    const char *opening = memrchr(statement->start, '{', before);
    return opening && !memchr(opening, '}', (size_t)(name.start - opening));
}

static void add_data(Outline *outline, Token name, const Statement *statement, const Specifiers *head, Mention mention)
{
    MentionKind kind = kind_of_data(statement, head);
    bool is_type = kind == MENTION_RECORD || head->is_alias;
    /* In "struct ALIGNED(16) A", the first is a macro. */
    if ((is_type || head->is_constant) && name.start[name.length] != '(') {
        Declaration declaration = {token_text(name), .is_type = is_type && !is_enumerator(name, statement)};
        g_array_append_val(outline->declarations, declaration);
    }
    /* A module gives a static device variable by name too. */
    if (kind != MENTION_DEFINES || !head->is_local || head->is_for_device)
        add_mention(outline, name, kind, mention);
    /* `extern "C" __constant__ Params params;` defines it too, and so may a struct with a name after its brace. */
    if (head->is_for_device && kind != MENTION_DEFINES && (head->has_linkage || !head->is_extern))
        add_mention(outline, name, MENTION_DEFINES, mention);
}

static void read_source(Outline *outline, const Source *source)
{
    g_autoptr(Statements) all = statements_cut(source->code, source->length);
    FOR_EACH_VALUE (const Statement, statement, all->statements) {
        Mention mention = {
            .file = source->path, .start = statement->start, .end = statement->body ? statement->body : statement->end};
        Specifiers head = specifiers_of(&mention);
        if (statement->kind == STATEMENT_FUNCTION && !head.is_alias)
            add_function(outline, statement, &head, mention);
        else if (statement->kind != STATEMENT_FORWARD && statement->kind != STATEMENT_DIRECTIVE)
            for (unsigned i = 0; i < statement->name_count; i++)
                add_data(outline, statement_name(all, statement, i), statement, &head, mention);
    }
    FOR_EACH_VALUE (const Directive, directive, source->directives) {
        Mention macro = {.name = directive_macro(directive),
                         .kind = MENTION_MACRO,
                         .file = source->path,
                         .start = source->code + directive->start,
                         .end = source->code + directive->end};
        if (macro.name)
            g_array_append_val(outline->mentions, macro);
    }
}

/* An outline depends on the file's text alone, so it is kept as long as source_get() keeps that. */
static Outline *outline_without_words(const char *path)
{
    static GHashTable *outlines;
    if (!outlines)
        outlines = g_hash_table_new(NULL, NULL);
    Outline *outline = g_hash_table_lookup(outlines, path);
    if (outline)
        return outline;
    outline = g_new(Outline, 1);
    *outline = (Outline){.declarations = g_array_new(false, false, sizeof(Declaration)),
                         .mentions = g_array_new(false, false, sizeof(Mention))};
    g_hash_table_insert(outlines, (void *)path, outline);
    if (source_get(path))
        read_source(outline, source_get(path));
    return outline;
}

const Outline *outline_get(const char *path)
{
    Outline *outline = outline_without_words(path);
    if (!outline->words) {
        outline->words = g_hash_table_new(NULL, NULL);
        words_add(outline->words, source_get(path) ? source_get(path)->code : "");
    }
    return outline;
}

const GArray *outline_mentions(const char *path)
{
    return outline_without_words(path)->mentions;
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
