#include "text/edit.h"

#include "text/outline.h"
#include "text/statements.h"

/* Each table is a set of interned words. */
struct Vocabulary {
    const GPtrArray *files;
    GPtrArray *definitions;   /* Directive */
    GHashTable *device_marks; /* __global__, __device__, and macros for them */
    GHashTable *host_marks;   /* the same for __host__ */
    GHashTable *line_words;   /* __LINE__, and macros that use it */
    GHashTable *weighty;      /* types, variables, macros and kernel templates; NULL until a body has changed */
};

typedef struct {
    unsigned line, column;
} TextPosition;

typedef struct {
    TextPosition before, after;
    bool is_gone; /* a body starts here that has changed */
} Move;

struct Edit {
    GArray *moves; /* Move: one for each token, in order */
};

typedef struct {
    Token token;
    TextPosition position;
    bool starts_line, follows_space;
} PlacedToken;

/* One of the two texts. */
typedef struct {
    GArray *tokens;      /* PlacedToken */
    GHashTable *bodies;  /* the '{' of each function's body -> its EditedBody */
    unsigned at;         /* the token at hand */
    const char *in_body; /* the end of the last body that was entered */
} TextVersion;

typedef struct {
    const char *end;
    bool is_devices;
} EditedBody;

static bool has_word_of(const char *start, const char *end, GHashTable *words)
{
    Tokenizer tokenizer = tokenizer_new(start, (size_t)(end - start));
    for (Token token; tokenizer_next(&tokenizer, &token);)
        if (token.kind == TOKEN_WORD && g_hash_table_contains(words, token_text(token)))
            return true;
    return false;
}

/* The words, and the macros that lead to one of them. `other` may be NULL. */
static GHashTable *words_and_macros(const GPtrArray *definitions, const char *word, const char *other)
{
    GHashTable *words = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    strings_add(found, word, other, NULL);
    FOR_EACH (char, each, found) {
        if (!g_hash_table_add(words, each))
            continue;
        FOR_EACH (const Directive, definition, definitions) {
            const char *rest = definition->rest;
            if (strstr(rest, each) && has_word_of(rest, rest + strlen(rest), words))
                strings_add(found, directive_macro(definition), NULL);
        }
    }
    return words;
}

static void add_declared(Vocabulary *vocabulary, const Source *source, GHashTable *kernel_marks)
{
    g_autoptr(Statements) cut = statements_cut(source->text, source->length);
    FOR_EACH_VALUE (const Statement, statement, cut->statements) {
        const char *head_end = statement->body ? statement->body : statement->end;
        if (statement->kind == STATEMENT_FUNCTION &&
            !(statement->is_template && has_word_of(statement->start, head_end, kernel_marks)))
            continue;
        for (unsigned i = 0; i < statement->name_count; i++)
            g_hash_table_add(vocabulary->weighty, (void *)token_text(statement_name(cut, statement, i)));
    }
}

static GHashTable *weighty_words(Vocabulary *vocabulary)
{
    if (vocabulary->weighty)
        return vocabulary->weighty;
    vocabulary->weighty = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Directive, definition, vocabulary->definitions)
        g_hash_table_add(vocabulary->weighty, (void *)directive_macro(definition));
    g_autoptr(GHashTable) kernel_marks = words_and_macros(vocabulary->definitions, "__global__", NULL);
    FOR_EACH (const char, file, vocabulary->files)
        if (source_get(file))
            add_declared(vocabulary, source_get(file), kernel_marks);
    return vocabulary->weighty;
}

Vocabulary *vocabulary_new(const GPtrArray *files)
{
    GPtrArray *definitions = g_ptr_array_new();
    FOR_EACH (const char, file, files)
        FOR_EACH_VALUE (Directive, directive, source_directives(file))
            if (g_str_equal(directive->name, "define"))
                g_ptr_array_add(definitions, directive);
    Vocabulary *vocabulary = g_new(Vocabulary, 1);
    *vocabulary = (Vocabulary){.files = files,
                               .definitions = definitions,
                               .device_marks = words_and_macros(definitions, "__global__", "__device__"),
                               .host_marks = words_and_macros(definitions, "__host__", NULL),
                               .line_words = words_and_macros(definitions, "__LINE__", "__builtin_LINE")};
    return vocabulary;
}

void vocabulary_free(Vocabulary *vocabulary)
{
    g_ptr_array_unref(vocabulary->definitions);
    g_hash_table_unref(vocabulary->device_marks);
    g_hash_table_unref(vocabulary->host_marks);
    g_hash_table_unref(vocabulary->line_words);
    g_clear_pointer(&vocabulary->weighty, g_hash_table_unref);
    g_free(vocabulary);
}

static bool is_our_comment(Token token)
{
    return token.kind == TOKEN_COMMENT && memmem(token.start, token.length, "kabicheck", strlen("kabicheck"));
}

static GArray *place_tokens(const char *text)
{
    GArray *tokens = g_array_new(false, false, sizeof(PlacedToken));
    const char *counted = text, *line_start = text, *last_end = text;
    unsigned line = 1, last_line = 0;
    Tokenizer tokenizer = tokenizer_new(text, strlen(text));
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        if (token.kind == TOKEN_COMMENT && !is_our_comment(token))
            continue;
        for (; counted < token.start; counted++) {
            if (*counted == '\n') {
                line++;
                line_start = counted + 1;
            }
        }
        PlacedToken placed = {.token = token,
                              .position = {line, (unsigned)(token.start - line_start) + 1},
                              .starts_line = line != last_line,
                              .follows_space = token.start != last_end};
        g_array_append_val(tokens, placed);
        last_line = line;
        last_end = token.start + token.length;
    }
    return tokens;
}

static void find_bodies(GHashTable *bodies, const char *start, const char *end, Vocabulary *vocabulary)
{
    g_autoptr(Statements) cut = statements_cut(start, (size_t)(end - start));
    FOR_EACH_VALUE (const Statement, statement, cut->statements) {
        const char *open = NULL, *close = NULL;
        if (statement_find_members(statement, &open, &close))
            find_bodies(bodies, open + 1, close, vocabulary);
        if (!statement->body || statement->evaluable || statement->end[-1] != '}')
            continue;
        EditedBody body = {.end = statement->end,
                           .is_devices = has_word_of(statement->start, statement->body, vocabulary->device_marks) &&
                                         !has_word_of(statement->start, statement->body, vocabulary->host_marks)};
        g_hash_table_insert(bodies, (void *)statement->body, g_memdup2(&body, sizeof body));
    }
}

static TextVersion version_new(const char *text, Vocabulary *vocabulary)
{
    TextVersion version = {
        .tokens = place_tokens(text), .bodies = g_hash_table_new_full(NULL, NULL, NULL, g_free), .in_body = text};
    find_bodies(version.bodies, text, text + strlen(text), vocabulary);
    return version;
}

static void version_clear(TextVersion *version)
{
    g_array_unref(version->tokens);
    g_hash_table_unref(version->bodies);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TextVersion, version_clear)

static const PlacedToken *token_at(const TextVersion *version, unsigned index)
{
    return &g_array_index(version->tokens, PlacedToken, index);
}

/* Debug information has only lines, so no line may be split or joined. "#define A(x)" is not "#define A (x)". */
static bool are_alike(const PlacedToken *a, const PlacedToken *b)
{
    return a->token.length == b->token.length && memcmp(a->token.start, b->token.start, a->token.length) == 0 &&
           a->token.in_directive == b->token.in_directive && a->starts_line == b->starts_line &&
           (a->follows_space == b->follows_space || a->starts_line);
}

/* The index of the '}' that ends the body at hand. */
static unsigned closing_brace(const TextVersion *version, const EditedBody *body)
{
    unsigned index = version->at;
    while (token_at(version, index)->token.start + 1 != body->end)
        index++;
    return index;
}

static bool is_unroll_pragma(const TextVersion *version, unsigned index)
{
    return index + 2 < version->tokens->len && token_is(token_at(version, index + 1)->token, "pragma") &&
           token_is(token_at(version, index + 2)->token, "unroll");
}

/* All of the body at hand that may count outside it: its directives with their depths, and the project's names that it
 * uses. NULL if it launches a kernel, or declares a type. */
static const char *outward_part(const TextVersion *version, unsigned end, Vocabulary *vocabulary)
{
    g_autoptr(GString) directives = g_string_new("");
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    bool counts = false;
    int depth = 0;
    for (unsigned i = version->at; i < end; i++) {
        Token token = token_at(version, i)->token;
        if (token.kind == TOKEN_COMMENT || g_str_has_prefix(token.start, "<<<") ||
            (token.kind == TOKEN_WORD && text_matches(token_text(token), "\\A(struct|class|union|enum|_Pragma)\\z")))
            return NULL;
        if (token.kind == TOKEN_DIRECTIVE) {
            counts = !is_unroll_pragma(version, i);
            if (counts)
                g_string_append_printf(directives, "\n%d", depth);
        } else if (token.in_directive && counts) {
            g_string_append_len(g_string_append_c(directives, ' '), token.start, (gssize)token.length);
        } else if (token.kind == TOKEN_WORD && g_hash_table_contains(weighty_words(vocabulary), token_text(token))) {
            g_hash_table_add(names, (void *)token_text(token));
        }
        depth += token.in_directive ? 0 : token_nesting(token);
    }
    g_autoptr(GPtrArray) sorted = strings_of_set(names);
    return intern_format("%s\n%s", directives->str, strings_join(sorted, " "));
}

static bool bodies_are_alike(const TextVersion *before, const TextVersion *after, unsigned count)
{
    for (unsigned i = 1; i <= count; i++)
        if (!are_alike(token_at(before, before->at + i), token_at(after, after->at + i)))
            return false;
    return true;
}

/* Both versions stand at the '{' of a device's function. If its body has changed, they move to its '}'. */
static bool pass_changed_body(Edit *edit, TextVersion *before, TextVersion *after, const EditedBody *old,
                              const EditedBody *new, Vocabulary *vocabulary)
{
    unsigned old_end = closing_brace(before, old), new_end = closing_brace(after, new);
    if (old_end - before->at == new_end - after->at && bodies_are_alike(before, after, old_end - before->at))
        return true;
    const char *outward = outward_part(before, old_end, vocabulary);
    if (!outward || outward != outward_part(after, new_end, vocabulary))
        return false;
    if (old_end + 1 < before->tokens->len && !token_at(before, old_end + 1)->starts_line)
        return false;
    Move gone = {.before = token_at(before, before->at + 1)->position, .is_gone = true};
    Move close = {.before = token_at(before, old_end)->position, .after = token_at(after, new_end)->position};
    if (before->at + 1 < old_end)
        g_array_append_val(edit->moves, gone);
    g_array_append_val(edit->moves, close);
    before->at = old_end;
    after->at = new_end;
    return true;
}

/* One of our comments is about the line that it stands on, or the next. A member may be named for its line. */
static bool may_move(const TextVersion *before, const TextVersion *after, Vocabulary *vocabulary)
{
    const PlacedToken *old = token_at(before, before->at), *new = token_at(after, after->at);
    if (before->at && is_our_comment(old[-1].token) &&
        old->position.line - old[-1].position.line != new->position.line - new[-1].position.line)
        return false;
    if (old->position.line == new->position.line || old->token.kind != TOKEN_WORD || old->token.start < before->in_body)
        return true;
    return old->token.in_directive || !g_hash_table_contains(vocabulary->line_words, token_text(old->token));
}

static bool compare_token(Edit *edit, TextVersion *before, TextVersion *after, Vocabulary *vocabulary,
                          Harmless harmless)
{
    const PlacedToken *old = token_at(before, before->at), *new = token_at(after, after->at);
    if (!are_alike(old, new) || !may_move(before, after, vocabulary))
        return false;
    /* After #line, a compiler's places are no longer the file's. */
    if (old->token.in_directive && token_is(old->token, "line") && old[-1].token.kind == TOKEN_DIRECTIVE)
        return false;
    Move move = {.before = old->position, .after = new->position};
    g_array_append_val(edit->moves, move);
    const EditedBody *old_body = g_hash_table_lookup(before->bodies, old->token.start);
    const EditedBody *new_body = g_hash_table_lookup(after->bodies, new->token.start);
    if (!old_body || !new_body)
        return true;
    before->in_body = old_body->end;
    if (!old_body->is_devices || harmless != HARMLESS_DEVICE_BODIES)
        return true;
    return pass_changed_body(edit, before, after, old_body, new_body, vocabulary);
}

Edit *edit_compare(const char *before, const char *after, Vocabulary *vocabulary, Harmless harmless)
{
    g_autoptr(Edit) edit = g_new(Edit, 1);
    edit->moves = g_array_new(false, false, sizeof(Move));
    g_auto(TextVersion) old = version_new(before, vocabulary);
    g_auto(TextVersion) new = version_new(after, vocabulary);
    for (; old.at < old.tokens->len && new.at < new.tokens->len; old.at++, new.at++)
        if (!compare_token(edit, &old, &new, vocabulary, harmless))
            return NULL;
    return old.at == old.tokens->len && new.at == new.tokens->len ? g_steal_pointer(&edit) : NULL;
}

static int order_moves(const void *a, const void *b)
{
    unsigned first = ((const Move *)a)->before.line, second = ((const Move *)b)->before.line;
    return (first > second) - (first < second);
}

Edit *edit_of_lines(const GArray *lines)
{
    g_autoptr(Edit) edit = g_new(Edit, 1);
    edit->moves = g_array_new(false, false, sizeof(Move));
    FOR_EACH_VALUE (const MovedLine, line, lines)
        g_array_append_vals(edit->moves, &(Move){.before = {line->before, 1}, .after = {line->after, 1}}, 1);
    g_array_sort(edit->moves, order_moves);
    for (unsigned i = 1; i < edit->moves->len; i++) {
        const Move *move = &g_array_index(edit->moves, Move, i);
        if (move[-1].before.line == move->before.line && move[-1].after.line != move->after.line)
            return NULL;
    }
    return g_steal_pointer(&edit);
}

void edit_free(Edit *edit)
{
    g_array_unref(edit->moves);
    g_free(edit);
}

/* The number of tokens that start at or before the place. */
static unsigned tokens_up_to(const Edit *edit, unsigned line, unsigned column)
{
    unsigned low = 0, high = edit->moves->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        TextPosition place = g_array_index(edit->moves, Move, middle).before;
        if (place.line < line || (place.line == line && place.column <= column))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool edit_move(const Edit *edit, unsigned *line, unsigned *column)
{
    unsigned count = tokens_up_to(edit, *line, *column);
    /* A place with no column is that of the first token on its line. */
    if (!*column && count < edit->moves->len && g_array_index(edit->moves, Move, count).before.line == *line)
        count++;
    if (!count)
        return true;
    const Move *move = &g_array_index(edit->moves, Move, count - 1);
    if (move->is_gone)
        return false;
    if (*column && *line == move->before.line)
        *column = *column - move->before.column + move->after.column;
    *line = *line - move->before.line + move->after.line;
    return true;
}
