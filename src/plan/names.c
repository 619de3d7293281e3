#include "plan/names.h"

#include "compare/pair_comments.h"

static void add_file(Names *names, const char *file)
{
    const Source *source = source_get(file);
    if (source && strstr(source->code, "pack") && text_matches(source->code, "ragma[\\s(\"]+pack\\b"))
        strings_add(names->packing, file, NULL);
    if (source && strstr(source->code, "virtual"))
        g_hash_table_add(names->virtuals, (void *)file);
    g_autoptr(GArray) comments = pair_comments_in(file);
    g_array_append_vals(names->pair_comments, comments->data, comments->len);
    FOR_EACH_VALUE (const Mention, mention, outline_mentions(file)) {
        if (!g_hash_table_contains(names->mentions, mention->name))
            g_hash_table_insert(names->mentions, (void *)mention->name, g_array_new(false, false, sizeof(Mention)));
        g_array_append_val(g_hash_table_lookup(names->mentions, mention->name), *mention);
    }
}

static void add_sources(Names *names, const GPtrArray *sources)
{
    FOR_EACH (Compilation, source, sources) {
        FOR_EACH (char, file, compilation_reach(source)->files) {
            if (!g_hash_table_contains(names->readers, file)) {
                g_hash_table_insert(names->readers, file, g_ptr_array_new());
                add_file(names, file);
            }
            g_ptr_array_add(g_hash_table_lookup(names->readers, file), source);
        }
    }
}

Names *names_new(const Project *project)
{
    Names *names = g_new(Names, 1);
    *names = (Names){.mentions = g_hash_table_new(NULL, NULL),
                     .readers = g_hash_table_new(NULL, NULL),
                     .packing = g_ptr_array_new(),
                     .virtuals = g_hash_table_new(NULL, NULL),
                     .pair_comments = g_array_new(false, false, sizeof(PairComment))};
    add_sources(names, project->devices);
    add_sources(names, project->hosts);
    return names;
}

GPtrArray *names_sources(const Names *names, const char *name, MentionKind kind)
{
    GPtrArray *sources = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const Mention, mention, names_mentions(names, name)) {
        if (mention->kind != kind)
            continue;
        FOR_EACH (Compilation, source, g_hash_table_lookup(names->readers, mention->file))
            if (g_hash_table_add(seen, source))
                g_ptr_array_add(sources, source);
    }
    return sources;
}

const Mention *names_find(const Names *names, const char *name, MentionKind kind, const Compilation *source)
{
    const Reach *reach = compilation_reach(source);
    FOR_EACH_VALUE (const Mention, mention, names_mentions(names, name))
        if (mention->kind == kind && reach_has(reach, mention->file))
            return mention;
    return NULL;
}

/* The words that a declaration's meaning rests on. */
typedef struct {
    GPtrArray *words;
    GHashTable *seen;
    bool other_compilers; /* a plain host and a GPU compiler, whose view of a shared struct is compared anyway */
} Grounds;

static void add_words(GPtrArray *words, const char *start, size_t length)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Tokenizer tokenizer = tokenizer_new(start, length);
    for (Token token; tokenizer_next(&tokenizer, &token);) {
        const char *word = token.kind == TOKEN_WORD ? token_text(token) : NULL;
        if (word && g_hash_table_add(seen, (void *)word))
            g_ptr_array_add(words, (void *)word);
    }
}

static GPtrArray *words_of(const Mention *mention)
{
    const Source *source = source_get(mention->file);
    GPtrArray *words = g_ptr_array_new();
    add_words(words, mention->start, (size_t)(mention->end - mention->start));
    unsigned line = source_line_of(source, (size_t)(mention->start - source->code));
    for (const Branch *branch = source_branch_at(source, line); branch; branch = branch->parent)
        for (const Branch *arm = branch->first; arm; arm = arm->next)
            add_words(words, arm->condition, strlen(arm->condition));
    return words;
}

static void add_grounds(Grounds *grounds, const Mention *mention)
{
    if (!mention->grounds)
        ((Mention *)mention)->grounds = words_of(mention);
    FOR_EACH (char, word, mention->grounds)
        if (g_hash_table_add(grounds->seen, word))
            g_ptr_array_add(grounds->words, word);
}

/* Adds the macros that the sides' flags define differently. Gives whether they differ in another flag that may bear on
 * layout. */
static bool compare_flags(const Side *const sides[2], GPtrArray *macros)
{
    bool differ = false;
    for (int i = 0; i < 2; i++) {
        FOR_EACH (const char, flag, sides[i]->flags) {
            if (g_ptr_array_find(sides[!i]->flags, flag, NULL))
                continue;
            strings_add(macros, text_capture(flag, "\\A-[DU](\\w+)"), NULL);
            differ |= text_matches(flag, "\\A-(f\\S*(pack|short)|m|include|Xcompiler)");
        }
    }
    return differ;
}

static bool packs_around(const Names *names, const Compilation *source, const Reach *inside)
{
    FOR_EACH (const char, file, names->packing)
        if (reach_has(compilation_reach(source), file) && !reach_has(inside, file))
            return true;
    return false;
}

/* Whether the word may get its meaning outside the header, or from two headers of which each source reads one. */
static bool word_may_differ(const Names *names, const char *word, const Reach *const reaches[2], const Reach *inside,
                            Grounds *grounds)
{
    bool only_first = false, only_second = false;
    FOR_EACH_VALUE (const Mention, mention, names_mentions(names, word)) {
        bool by_first = reach_has(reaches[0], mention->file), by_second = reach_has(reaches[1], mention->file);
        if (mention->kind < MENTION_RECORD || (!by_first && !by_second))
            continue;
        bool is_shared = by_first && by_second && reach_has(inside, mention->file);
        if (mention->kind == MENTION_MACRO && !is_shared)
            return true;
        only_first |= !by_second;
        only_second |= !by_first;
        if (by_first && by_second && (mention->kind != MENTION_RECORD || !grounds->other_compilers))
            add_grounds(grounds, mention);
    }
    return only_first && only_second;
}

bool names_may_differ(const Names *names, const Mention *declaration, const Compilation *const sources[2],
                      const Side *const sides[2])
{
    const Reach *reaches[2] = {compilation_reach(sources[0]), compilation_reach(sources[1])};
    const Reach *inside = search_reach(sources[0]->search, declaration->file);
    g_autoptr(GPtrArray) macros = g_ptr_array_new();
    bool flags_differ = compare_flags(sides, macros);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Grounds grounds = {words, seen, !sides[0]->kind->family || !sides[1]->kind->family};
    if (!grounds.other_compilers &&
        (flags_differ || packs_around(names, sources[0], inside) || packs_around(names, sources[1], inside)))
        return true;
    if (declaration->kind == MENTION_RECORD && grounds.other_compilers)
        return false;
    add_grounds(&grounds, declaration);
    FOR_EACH (const char, word, words) {
        bool of_compiler = sides[0]->kind != sides[1]->kind && *word == '_' &&
                           text_matches(word, "\\A__(CUDA|HIP|NVCC|clang|cplusplus)");
        if (of_compiler || g_ptr_array_find(macros, word, NULL) ||
            word_may_differ(names, word, reaches, inside, &grounds))
            return true;
    }
    return false;
}

bool names_of_kernels_may_differ(const Names *names, const Compilation *const sources[2], const Side *const sides[2])
{
    const Source *source = source_get(sources[1]->file);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (const char *at = source ? source->code : ""; (at = strstr(at, "__global__")); at++)
        add_words(words, at, strcspn(at, "{;"));
    FOR_EACH (const char, word, words) {
        const Mention *record = names_find(names, word, MENTION_RECORD, sources[0]);
        if (record && reach_has(compilation_reach(sources[1]), record->file) &&
            names_may_differ(names, record, sources, sides))
            return true;
    }
    return false;
}
