#include "text/header_parts.h"

#include "base/hash.h"
#include "text/outline.h"

typedef struct {
    uint64_t hash; /* of its directives so far, and of those around it */
    unsigned part; /* the one that its #if stands in or before */
    int depth;     /* of that part's brackets */
} OpenConditional;

typedef struct {
    HeaderParts *header;
    GArray *open;        /* OpenConditional. The first is the file itself. */
    unsigned part;       /* the one at hand, or the next */
    int depth;           /* of its brackets */
    unsigned first_lost; /* no part's bounds are certain from this one on */
} HeaderWalk;

/* NULL if the token stands between two. */
static HeaderPart *part_around(HeaderWalk *walk, Token token)
{
    for (; walk->part < walk->header->parts->len; walk->part++) {
        HeaderPart *part = &g_array_index(walk->header->parts, HeaderPart, walk->part);
        if (token.start < part->statement->end)
            return token.start >= part->statement->start ? part : NULL;
        walk->depth = 0;
    }
    return NULL;
}

static OpenConditional *innermost(const HeaderWalk *walk)
{
    return &g_array_index(walk->open, OpenConditional, walk->open->len - 1);
}

/* "#define A(x)" is not "#define A (x)". */
static uint64_t hash_of_directive(const char *text)
{
    uint64_t hash = 0;
    const char *last_end = text;
    Tokenizer tokenizer = tokenizer_new(text, strlen(text));
    for (Token token; tokenizer_next(&tokenizer, &token); last_end = token.start + token.length)
        if (token.kind != TOKEN_COMMENT)
            hash = hash_join(hash, hash_token(token) + (token.start == last_end));
    return hash;
}

/* The cutter reads one branch after the other, so each must close the brackets that it opens, and no others. */
static void take_conditional(HeaderWalk *walk, const char *name, uint64_t hash)
{
    hash = hash_join(hash_join(innermost(walk)->hash, walk->header->frame), hash);
    if (g_str_has_prefix(name, "if")) {
        g_array_append_vals(walk->open, &(OpenConditional){hash, walk->part, walk->depth}, 1);
        return;
    }
    OpenConditional *open = innermost(walk);
    if (open->depth != walk->depth || (open->depth && open->part != walk->part))
        walk->first_lost = MIN(walk->first_lost, open->part);
    open->hash = hash;
    if (g_str_equal(name, "endif") && walk->open->len > 1)
        g_array_set_size(walk->open, walk->open->len - 1);
}

static void add_to_frame(HeaderWalk *walk, uint64_t hash)
{
    walk->header->frame = hash_join(walk->header->frame, hash_join(innermost(walk)->hash, hash));
}

static void take_directive(HeaderWalk *walk, HeaderPart *part, const char *text)
{
    uint64_t hash = hash_of_directive(text);
    const char *conditional = text_capture(text, "\\A#\\s*(if\\w*|el\\w+|endif)\\b");
    if (part) {
        part->hash = hash_join(part->hash, hash);
        part->is_miscut |= conditional && !walk->depth;
    }
    if (conditional) {
        take_conditional(walk, conditional, hash);
    } else if (!text_matches(text, "\\A#\\s*pragma\\s+unroll\\b")) {
        add_to_frame(walk, hash);
        if (!text_matches(text, "\\A#\\s*include\\s*[<\"]"))
            words_add(walk->header->frame_words, text);
    }
}

static void take_code(HeaderWalk *walk, HeaderPart *part, Token token)
{
    if (!part) {
        add_to_frame(walk, hash_token(token));
        return;
    }
    if (token.start == part->statement->start)
        part->hash = hash_join(innermost(walk)->hash, walk->header->frame);
    part->hash = hash_join(part->hash, hash_token(token));
    if (token.kind == TOKEN_WORD)
        g_hash_table_add(part->words, (void *)token_text(token));
    walk->depth += token_nesting(token);
}

HeaderParts *header_parts_new(const char *text)
{
    HeaderParts *header = g_new(HeaderParts, 1);
    *header = (HeaderParts){.cut = statements_cut(text, strlen(text)),
                            .parts = g_array_new(false, false, sizeof(HeaderPart)),
                            .frame_words = g_hash_table_new(NULL, NULL)};
    FOR_EACH_VALUE (const Statement, statement, header->cut->statements)
        g_array_append_vals(header->parts, &(HeaderPart){statement, .words = g_hash_table_new(NULL, NULL)}, 1);
    g_autoptr(GArray) open = g_array_set_size(g_array_new(false, true, sizeof(OpenConditional)), 1);
    HeaderWalk walk = {.header = header, .open = open, .first_lost = UINT_MAX};
    Tokenizer tokenizer = tokenizer_new(text, strlen(text));
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        if (token.kind == TOKEN_DIRECTIVE) {
            g_autofree char *line =
                g_strndup(token.start, (size_t)(tokenizer_skip_directive(&tokenizer) - token.start));
            take_directive(&walk, part_around(&walk, token), line);
        } else if (token.kind != TOKEN_COMMENT) {
            take_code(&walk, part_around(&walk, token), token);
        }
    }
    for (unsigned i = walk.first_lost; i < header->parts->len; i++)
        g_array_index(header->parts, HeaderPart, i).is_miscut = true;
    return header;
}

void header_parts_free(HeaderParts *header)
{
    FOR_EACH_VALUE (const HeaderPart, part, header->parts)
        g_hash_table_unref(part->words);
    g_array_unref(header->parts);
    g_hash_table_unref(header->frame_words);
    statements_free(header->cut);
    g_free(header);
}

/* Gives a hash of the other parts, in their order. */
static uint64_t mark_edited(HeaderParts *header, const HeaderParts *other)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const HeaderPart, part, other->parts)
        g_hash_table_add(known, hash_key(part->hash));
    uint64_t kept = 0;
    FOR_EACH_VALUE (HeaderPart, part, header->parts) {
        part->is_edited = !g_hash_table_contains(known, hash_key(part->hash));
        if (!part->is_edited)
            kept = hash_join(kept, part->hash);
    }
    return kept;
}

bool header_parts_compare(HeaderParts *before, HeaderParts *after)
{
    return before->frame == after->frame && mark_edited(before, after) == mark_edited(after, before);
}
