#include "project/meaning.h"

#include "base/hash.h"
#include "text/statements.h"

enum { DEEPEST = 64 };

typedef enum { IN_NAMESPACE, IN_STRUCT, IN_TEMPLATE, IN_CODE } Place;

typedef struct {
    Place place;
    bool is_typedef;
} Level;

/* A piece is the text up to the next ';', '{' or '}' outside parentheses. */
typedef struct {
    Meaning *meaning;
    GHashTable *device_words;
    Tokenizer tokenizer;
    GArray *piece;   /* Token */
    GArray *levels;  /* Level */
    Level closed;    /* the one that ended just before this piece, or else IN_NAMESPACE */
    bool is_split;   /* a directive stands within the piece */
    unsigned region; /* the number of directives so far */
} Walker;

/* What a piece holds outside brackets. */
typedef struct {
    bool has_key;        /* struct, class or union */
    bool has_parameters; /* a parenthesis that is no attribute's */
    bool has_value;      /* '=' or '[' */
    bool is_template, is_typedef, is_namespace;
    bool is_special; /* it may declare something that code elsewhere depends on */
    bool on_device, on_host;
} Shape;

static bool is_among(Token token, const char *words)
{
    if (!token.length)
        return false;
    for (const char *at = words; (at = memmem(at, strlen(at), token.start, token.length)); at += token.length)
        if (at[-1] == ' ' && at[token.length] == ' ')
            return true;
    return false;
}

static Token piece_token(const Walker *walker, unsigned index)
{
    return index < walker->piece->len ? g_array_index(walker->piece, Token, index) : (Token){.start = ""};
}

static bool is_key(Token token)
{
    return is_among(token, " struct class union ");
}

static void shape_take_word(Shape *shape, const Walker *walker, Token word)
{
    shape->has_key |= is_key(word);
    shape->is_template |= token_is(word, "template");
    shape->is_typedef |= token_is(word, "typedef");
    shape->is_namespace |= token_is(word, "namespace");
    shape->is_special |= is_among(word, " constexpr consteval auto decltype enum using friend operator ");
    shape->on_host |= token_is(word, "__host__");
    if (!walker->device_words)
        return;
    void *device_only = NULL;
    if (g_hash_table_lookup_extended(walker->device_words, token_text(word), NULL, &device_only)) {
        shape->on_device = true;
        shape->on_host |= !device_only;
    }
}

static Shape shape_of(const Walker *walker)
{
    Shape shape = {.on_device = !walker->device_words};
    int depth = 0, angles = 0;
    for (unsigned i = 0; i < walker->piece->len; i++) {
        Token token = piece_token(walker, i), previous = piece_token(walker, i - 1);
        if (!depth && token.kind == TOKEN_WORD)
            shape_take_word(&shape, walker, token);
        if (!depth)
            angles += token_is(token, "<") - token_is(token, ">");
        /* In "struct ALIGNED(16) A", the parenthesis is a macro's. */
        if (!depth && token_is(token, "(") && !word_takes_operand(previous) && !is_key(piece_token(walker, i - 2)))
            shape.has_parameters = true;
        shape.has_value |= !depth && angles <= 0 && (token_is(token, "=") || token_is(token, "["));
        depth += token_nesting(token);
    }
    return shape;
}

static Level current(const Walker *walker)
{
    return g_array_index(walker->levels, Level, walker->levels->len - 1);
}

static void add_piece(const Walker *walker, uint64_t *part)
{
    FOR_EACH_VALUE (const Token, token, walker->piece)
        *part = hash_join(*part, hash_token(*token));
}

static void add_uses(const Walker *walker, bool has_names)
{
    Use region = {intern(";"), walker->region, false};
    g_array_append_val(walker->meaning->uses, region);
    int depth = 0;
    bool in_value = false;
    for (unsigned i = 0; i < walker->piece->len; i++) {
        Token token = piece_token(walker, i), next = piece_token(walker, i + 1);
        depth += token_nesting(token) + token_is(token, "<") - token_is(token, ">");
        if (token_is(token, "=") ||
            (token_is(token, ":") && !is_among(piece_token(walker, i - 1), " public private protected ")))
            in_value = true;
        else if (!depth && token_is(token, ","))
            in_value = false;
        Use use = {NULL, walker->region, has_names && !depth && !in_value && is_among(next, " ; , [ : = ")};
        if (token.kind == TOKEN_WORD) {
            use.word = token_text(token);
            g_array_append_val(walker->meaning->uses, use);
        }
    }
}

static void add_to_struct(const Walker *walker, Place place, bool has_names)
{
    add_piece(walker, place == IN_TEMPLATE ? &walker->meaning->templates : &walker->meaning->members);
    add_uses(walker, has_names);
}

static bool is_ours(Token comment)
{
    return memmem(comment.start, comment.length, "kabicheck", strlen("kabicheck")) != NULL;
}

/* Within a body, a conditional must leave the braces as it found them, and nothing else may outlast the body. */
static bool follow_directive(Tokenizer *tokenizer, int depth, int *depths, unsigned *open)
{
    Token name, argument;
    Tokenizer words = *tokenizer;
    tokenizer_skip_directive(tokenizer);
    if (!tokenizer_next(&words, &name) || !tokenizer_next(&words, &argument))
        return false;
    if (is_among(name, " if ifdef ifndef ") && *open < DEEPEST) {
        depths[(*open)++] = depth;
        return true;
    }
    if (is_among(name, " else elif endif ") && *open && depths[*open - 1] == depth) {
        *open -= token_is(name, "endif");
        return true;
    }
    return token_is(name, "pragma") && is_among(argument, " unroll nounroll ");
}

/* Moves past the body, unless something in it may count outside. */
static bool skip_body(Walker *walker)
{
    Tokenizer tokenizer = walker->tokenizer;
    int depth = 1, depths[DEEPEST];
    unsigned open = 0;
    for (Token token; depth && tokenizer_next(&tokenizer, &token);) {
        if (token.kind == TOKEN_DIRECTIVE && !follow_directive(&tokenizer, depth, depths, &open))
            return false;
        if ((token.kind == TOKEN_COMMENT && is_ours(token)) || token_is(token, "_Pragma") ||
            g_str_has_prefix(token.start, "<<<"))
            return false;
        depth += token_nesting(token);
    }
    if (depth || open)
        return false;
    walker->tokenizer = tokenizer;
    return true;
}

static void open_brace(Walker *walker, Shape shape)
{
    Place outer = current(walker).place;
    Level level = {IN_CODE, shape.is_typedef};
    bool is_plain = outer != IN_CODE && !shape.has_value && !shape.is_special && !walker->is_split;
    if (is_plain && shape.has_key && !shape.has_parameters) {
        level.place = shape.is_template || outer == IN_TEMPLATE ? IN_TEMPLATE : IN_STRUCT;
        add_to_struct(walker, level.place, false);
        g_array_append_val(walker->levels, level);
        return;
    }
    add_piece(walker, &walker->meaning->frame);
    if (is_plain && shape.has_parameters && shape.on_device && !shape.on_host && skip_body(walker))
        return;
    bool is_linkage = piece_token(walker, walker->piece->len - 2).kind == TOKEN_LITERAL;
    if (outer == IN_NAMESPACE && (shape.is_namespace || is_linkage))
        level.place = IN_NAMESPACE;
    g_array_append_val(walker->levels, level);
}

static bool is_struct(Place place)
{
    return place == IN_STRUCT || place == IN_TEMPLATE;
}

static bool has_word(const Walker *walker, const char *word)
{
    FOR_EACH_VALUE (const Token, token, walker->piece)
        if (token_is(*token, word))
            return true;
    return false;
}

static void end_piece(Walker *walker, Token last)
{
    Level level = current(walker), closed = walker->closed;
    Shape shape = level.place == IN_CODE ? (Shape){0} : shape_of(walker);
    bool is_alone = walker->piece->len == 1;
    bool is_plain = !shape.has_parameters && !shape.is_special && !shape.is_typedef && !walker->is_split &&
                    !has_word(walker, "static");
    walker->closed = (Level){IN_NAMESPACE, false};
    if (token_is(last, "{"))
        open_brace(walker, shape);
    else if (is_struct(level.place) && is_plain && (is_alone || token_is(last, ";")))
        add_to_struct(walker, level.place, true);
    else if (is_struct(closed.place) && is_plain && (is_alone || closed.is_typedef))
        add_to_struct(walker, closed.place, false);
    else
        add_piece(walker, &walker->meaning->frame);
    if (token_is(last, "}") && walker->levels->len > 1) {
        walker->closed = level;
        g_array_set_size(walker->levels, walker->levels->len - 1);
    }
    g_array_set_size(walker->piece, 0);
    walker->is_split = false;
}

/* One of our comments is about the line that it stands on, or the next. */
static uint64_t hash_comment(const Walker *walker, Token comment)
{
    const char *after = comment.start + comment.length;
    uint64_t hash = hash_join(hash_token(comment), hash_bytes(after, strspn(after, " \t\r\n")));
    return hash_join(hash, meaning_whole(walker->meaning) + walker->piece->len);
}

static void take_directive(Walker *walker)
{
    uint64_t hash = walker->piece->len;
    Tokenizer words = walker->tokenizer;
    words.end = tokenizer_skip_directive(&walker->tokenizer);
    /* "#define A(x)" is not "#define A (x)". */
    for (Token token; tokenizer_next(&words, &token);)
        if (token.kind != TOKEN_COMMENT || is_ours(token))
            hash = hash_join(hash, hash_token(token) + (token.start[token.length] == '('));
    walker->meaning->frame = hash_join(walker->meaning->frame, hash);
    walker->is_split |= walker->piece->len > 0;
    walker->region++;
}

Meaning *meaning_new(const char *text, size_t length, GHashTable *device_words)
{
    Meaning *meaning = g_new(Meaning, 1);
    *meaning = (Meaning){.uses = g_array_new(false, false, sizeof(Use))};
    g_autoptr(GArray) piece = g_array_new(false, false, sizeof(Token));
    g_autoptr(GArray) levels = g_array_new(false, true, sizeof(Level));
    Walker walker = {meaning, device_words, tokenizer_new(text, length), piece, .levels = g_array_set_size(levels, 1)};
    int depth = 0;
    for (Token token; tokenizer_next(&walker.tokenizer, &token);) {
        if (token.kind == TOKEN_DIRECTIVE) {
            take_directive(&walker);
        } else if (token.kind == TOKEN_COMMENT) {
            if (is_ours(token))
                meaning->frame = hash_join(meaning->frame, hash_comment(&walker, token));
        } else {
            g_array_append_val(piece, token);
            if (depth <= 0 && (token_is(token, ";") || token_is(token, "{") || token_is(token, "}")))
                end_piece(&walker, token);
            depth = piece->len ? depth + token_nesting(token) : 0;
        }
    }
    add_piece(&walker, &meaning->frame);
    return meaning;
}

void meaning_free(Meaning *meaning)
{
    g_array_unref(meaning->uses);
    g_free(meaning);
}
