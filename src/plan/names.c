#include "plan/names.h"

#include "text/statements.h"

static void add_mention(Names *names, const char *name, Mention mention)
{
    if (!g_hash_table_contains(names->mentions, name))
        g_hash_table_insert(names->mentions, (void *)name, g_array_new(false, false, sizeof(Mention)));
    g_array_append_val(g_hash_table_lookup(names->mentions, name), mention);
}

/* What stands outside the brackets of a statement's head. */
typedef struct {
    bool is_local;    /* static or inline */
    bool has_linkage; /* extern "C" */
    bool is_extern, is_alias, is_constant, is_for_device;
    Token function, scope; /* the last word before a parenthesis, and that before its "::" */
} Head;

static Head head_of(const Mention *mention)
{
    Head head = {0};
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

static void add_function(Names *names, const Statement *statement, const Head *head, Mention mention)
{
    if (head->is_local || statement->is_template || !head->function.start)
        return;
    mention.kind = statement->body ? MENTION_DEFINES : MENTION_DECLARES;
    add_mention(names, token_text(head->function), mention);
    if (head->scope.start)
        add_mention(names, token_text(head->scope), mention);
}

static void add_statement(Names *names, const Statements *all, const Statement *statement, const char *file)
{
    Mention mention = {MENTION_RECORD, file, statement->start,
                       .end = statement->body ? statement->body : statement->end};
    Head head = head_of(&mention);
    if (statement->kind == STATEMENT_FUNCTION && !head.is_alias) {
        add_function(names, statement, &head, mention);
        return;
    }
    if (statement->kind == STATEMENT_FORWARD || statement->kind == STATEMENT_DIRECTIVE)
        return;
    for (unsigned i = 0; i < statement->name_count; i++) {
        const char *name = token_text(statement_name(all, statement, i));
        if (statement->kind == STATEMENT_TYPE)
            mention.kind = MENTION_RECORD;
        else if (head.is_alias || (head.is_constant && !head.is_extern && !head.is_for_device))
            mention.kind = MENTION_ALIAS;
        else
            mention.kind = head.is_extern ? MENTION_DECLARES : MENTION_DEFINES;
        /* A module gives a static device variable by name too. */
        if (mention.kind != MENTION_DEFINES || !head.is_local || head.is_for_device)
            add_mention(names, name, mention);
        /* `extern "C" __constant__ Params params;` defines it too, and so may a struct with a name after its brace. */
        if (head.is_for_device && mention.kind != MENTION_DEFINES && (head.has_linkage || !head.is_extern))
            add_mention(names, name, (Mention){MENTION_DEFINES, file, mention.start, .end = mention.end});
    }
}

static void add_file(Names *names, const char *file)
{
    const Source *source = source_get(file);
    if (!source)
        return;
    if (strstr(source->code, "pack") && text_matches(source->code, "ragma[\\s(\"]+pack\\b"))
        strings_add(names->packing, file, NULL);
    g_autoptr(Statements) all = statements_cut(source->code, source->length);
    FOR_EACH_VALUE (const Statement, statement, all->statements)
        add_statement(names, all, statement, file);
    FOR_EACH_VALUE (const Directive, directive, source->directives) {
        Token name;
        Tokenizer tokenizer = tokenizer_new(directive->rest, strlen(directive->rest));
        if ((g_str_equal(directive->name, "define") || g_str_equal(directive->name, "undef")) &&
            tokenizer_next(&tokenizer, &name))
            add_mention(
                names, token_text(name),
                (Mention){MENTION_MACRO, file, source->code + directive->start, .end = source->code + directive->end});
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

const Names *names_of_project(const Project *project)
{
    static Names names;
    if (!names.mentions) {
        names = (Names){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), g_ptr_array_new()};
        add_sources(&names, project->devices);
        add_sources(&names, project->hosts);
    }
    return &names;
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
