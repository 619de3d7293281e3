#include "side/c/needs.h"

#include "base/hash.h"

/* What is known of one statement, once it has been looked at. */
typedef struct {
    GArray *uses; /* unsigned: the statements that it needs directly; NULL until then */
    uint64_t hash;
    unsigned visit;
} NeededStatement;

struct Needs {
    const Emitted *emitted;
    Purpose purpose;
    NeededStatement *nodes;
    GArray *using_directives; /* unsigned: the project's */
    unsigned visit;
};

Needs *needs_new(const Emitted *emitted, Purpose purpose)
{
    unsigned count = emitted->cut->statements->len;
    Needs *needs = g_new(Needs, 1);
    *needs = (Needs){emitted, purpose, g_new0(NeededStatement, count), g_array_new(false, false, sizeof(unsigned)), 0};
    for (unsigned i = 0; i < count; i++)
        if (emitted_statement(emitted, i)->kind == STATEMENT_DIRECTIVE && !emitted_place(emitted, i)->file->system)
            g_array_append_val(needs->using_directives, i);
    return needs;
}

void needs_free(Needs *needs)
{
    for (unsigned i = 0; i < needs->emitted->cut->statements->len; i++)
        if (needs->nodes[i].uses)
            g_array_unref(needs->nodes[i].uses);
    g_free(needs->nodes);
    g_array_unref(needs->using_directives);
    g_free(needs);
}

static bool bears_on_layout(const Needs *needs, unsigned user, unsigned used)
{
    const Statement *statement = emitted_statement(needs->emitted, used);
    if (statement->kind == STATEMENT_FORWARD || (statement->kind == STATEMENT_FUNCTION && !statement->evaluable))
        return false;
    /* Which overloads and specializations a library has depends on which of its headers were included. What sets it up
     * differently shows in its other declarations too. */
    if (emitted_place(needs->emitted, used)->file->system &&
        (statement->specializes || statement->kind == STATEMENT_FUNCTION))
        return false;
    /* Only a template can be used before it is defined. */
    return used < user || statement->is_template || statement->kind == STATEMENT_FUNCTION;
}

static bool is_in_namespace(const Statement *statement, Token name)
{
    for (const Scope *scope = statement->scope; scope; scope = scope->outer)
        if (scope->name && token_is(name, scope->name))
            return true;
    return false;
}

/* After "using namespace wide;", a plain "real" may be that namespace's. */
static void use_directives(const Needs *needs, unsigned user, unsigned used, GArray *uses)
{
    FOR_EACH_VALUE (const unsigned, index, needs->using_directives) {
        const Statement *directive = emitted_statement(needs->emitted, *index);
        if (*index > user || !directive->name_count)
            continue;
        Token opened = statement_name(needs->emitted->cut, directive, 0);
        if (is_in_namespace(emitted_statement(needs->emitted, used), opened) &&
            !is_in_namespace(emitted_statement(needs->emitted, user), opened))
            g_array_append_val(uses, *index);
    }
}

static void use_name(const Needs *needs, unsigned user, Token name, bool qualified, GArray *uses)
{
    bool users_own = !emitted_place(needs->emitted, user)->file->system;
    FOR_EACH_VALUE (const unsigned, used, emitted_declarers(needs->emitted, name)) {
        if (emitted_statement(needs->emitted, *used)->kind == STATEMENT_DIRECTIVE)
            continue;
        bool declared_before = *used < user;
        if (needs->purpose == NEEDS_FOR_LAYOUT ? !bears_on_layout(needs, user, *used) : !declared_before)
            continue;
        g_array_append_val(uses, *used);
        if (users_own && !qualified)
            use_directives(needs, user, *used, uses);
    }
}

/* Where a walk through a class stands in one of its members. */
typedef struct {
    Token previous;
    unsigned first_use; /* the uses from this one on are the member's */
    int depth;          /* of parentheses and angle brackets */
    bool counts;        /* it is constexpr or a type, has a deduced type, or has come to an expression */
    bool is_function, is_friend, is_class;
} MemberWalk;

static void follow_member(MemberWalk *member, Token token)
{
    static const char *const counting[] = {"constexpr", "consteval", "auto",  "struct", "class",
                                           "union",     "typedef",   "using", "enum"};
    bool outermost = member->depth <= 0;
    for (size_t i = 0; outermost && token.kind == TOKEN_WORD && i < G_N_ELEMENTS(counting); i++)
        member->counts |= token_is(token, counting[i]);
    if (outermost && !member->is_function && (token_is(token, "=") || token_is(token, "[")))
        member->counts = true;
    /* After a ':' comes a bit-field's width, unless the member has yet to begin. */
    if (outermost && !member->is_function && token_is(token, ":"))
        member->counts = !token_is(member->previous, "public") && !token_is(member->previous, "private") &&
                         !token_is(member->previous, "protected");
    member->is_friend |= token_is(token, "friend");
    member->is_class |=
        outermost && (token_is(token, "struct") || token_is(token, "class") || token_is(token, "union"));
    if (outermost && (token_is(token, "operator") || (token_is(token, "(") && !word_takes_operand(member->previous))))
        member->is_function = true;
    member->depth += token_is(token, "(") + token_is(token, "<") - token_is(token, ")") - token_is(token, ">");
}

/* Whether the word that `rest` follows is a member's own name, or a type that it only points to. */
static bool is_beside_the_point(const MemberWalk *member, Tokenizer rest)
{
    Token next;
    if (member->counts || member->depth > 0 || !tokenizer_next_code(&rest, &next))
        return false;
    bool after_type =
        member->previous.kind == TOKEN_WORD || token_is(member->previous, ">") || token_is(member->previous, "*");
    bool ends_name = token_is(next, ";") || token_is(next, ",") || token_is(next, "[") || token_is(next, "=");
    return token_is(next, "*") || (after_type && ends_name);
}

static void skip_body(Tokenizer *tokenizer)
{
    int depth = 1;
    for (Token token; depth > 0 && tokenizer_next_code(tokenizer, &token);)
        depth += token_nesting(token);
}

/* __global__ is a macro for an attribute. */
static bool is_kernel(const Statement *statement)
{
    Tokenizer tokenizer = statement_tokens(statement);
    for (Token token; tokenizer_next_code(&tokenizer, &token) && token.start != statement->body;)
        if (token_is(token, "global") || token_is(token, "__global__"))
            return true;
    return false;
}

static void look_at(Needs *needs, unsigned index)
{
    const Statement *statement = emitted_statement(needs->emitted, index);
    NeededStatement *node = &needs->nodes[index];
    node->uses = g_array_new(false, false, sizeof(unsigned));
    node->hash = emitted_place(needs->emitted, index)->pragmas;
    for (const Scope *scope = statement->scope; scope; scope = scope->outer)
        if (scope->name)
            node->hash = hash_join(node->hash, hash_text(scope->opening));
    bool for_layout = needs->purpose == NEEDS_FOR_LAYOUT;
    bool idle = for_layout && statement->kind == STATEMENT_FUNCTION && !statement->evaluable;
    bool follows_names = !idle || is_kernel(statement);
    Tokenizer tokenizer = statement_tokens(statement);
    int in_code = 0; /* the depth within a constexpr function, an enum or an initializer */
    MemberWalk member = {.previous = {.start = ""}};
    for (Token token; tokenizer_next_code(&tokenizer, &token) && !(idle && token.start == statement->body);
         member.previous = token) {
        node->hash = hash_join(node->hash, hash_token(token));
        if (!in_code &&
            (token_is(member.previous, ";") || token_is(member.previous, "{") || token_is(member.previous, "}")))
            member.first_use = node->uses->len;
        if (token.kind == TOKEN_WORD && !token_is(member.previous, ".") && follows_names &&
            (in_code || !for_layout || statement->kind != STATEMENT_TYPE || !is_beside_the_point(&member, tokenizer)))
            use_name(needs, index, token, token_is(member.previous, "::"), node->uses);
        if (!for_layout || statement->kind != STATEMENT_TYPE)
            continue;
        if (in_code) {
            in_code += token_nesting(token);
            continue;
        }
        if (!token_is(token, ";") && !token_is(token, "{") && !token_is(token, "}")) {
            follow_member(&member, token);
            continue;
        }
        /* No layout depends on an ordinary member function. */
        bool is_idle = member.is_friend || (member.is_function && !member.counts);
        if (is_idle)
            g_array_set_size(node->uses, member.first_use);
        if (token_is(token, "{") && is_idle)
            skip_body(&tokenizer);
        else if (token_is(token, "{") && (member.is_function || !member.is_class))
            in_code = 1;
        member = (MemberWalk){0};
    }
}

static bool is_system(const Needs *needs, unsigned index)
{
    return emitted_place(needs->emitted, index)->file->system;
}

static void visit(Needs *needs, unsigned index, GArray *found)
{
    if (needs->nodes[index].visit == needs->visit)
        return;
    needs->nodes[index].visit = needs->visit;
    g_array_append_val(found, index);
}

static GArray *follow(Needs *needs, const GArray *statements, bool into_system)
{
    GArray *found = g_array_new(false, false, sizeof(unsigned));
    needs->visit++;
    FOR_EACH_VALUE (const unsigned, index, statements)
        visit(needs, *index, found);
    for (unsigned i = 0; i < found->len; i++) {
        unsigned index = g_array_index(found, unsigned, i);
        if (!needs->nodes[index].uses)
            look_at(needs, index);
        FOR_EACH_VALUE (const unsigned, used, needs->nodes[index].uses)
            if (into_system || !is_system(needs, *used))
                visit(needs, *used, found);
    }
    return found;
}

GArray *needs_of(Needs *needs, const GArray *statements)
{
    return follow(needs, statements, true);
}

static bool is_laid_out(const Statement *statement)
{
    if (statement->kind == STATEMENT_FUNCTION)
        return is_kernel(statement);
    return statement->kind == STATEMENT_TYPE || statement->kind == STATEMENT_OTHER;
}

static void add_laid_out(const Needs *needs, const EmittedFile *file, GArray *statements)
{
    FOR_EACH_VALUE (const unsigned, index, file->statements)
        if (is_laid_out(emitted_statement(needs->emitted, *index)))
            g_array_append_val(statements, *index);
}

static void add_library_name(Needs *needs, Token name, GHashTable *declarations, GHashTable *counted)
{
    FOR_EACH_VALUE (const unsigned, index, emitted_declarers(needs->emitted, name)) {
        const Statement *statement = emitted_statement(needs->emitted, *index);
        if (!is_system(needs, *index) || !bears_on_layout(needs, UINT_MAX, *index) ||
            statement->kind == STATEMENT_DIRECTIVE)
            continue;
        if (!needs->nodes[*index].uses)
            look_at(needs, *index);
        uint64_t hash = needs->nodes[*index].hash,
                 in_file = hash_join(hash_token(name), hash_text(emitted_place(needs->emitted, *index)->file->path));
        /* Two libraries may each have a float2. */
        bool is_global = statement->kind == STATEMENT_TYPE && (!statement->scope || !statement->scope->name);
        const uint64_t keys[] = {in_file, is_global ? hash_token(name) : in_file};
        for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
            if (g_hash_table_add(counted, hash_key(hash_join(keys[i], hash))))
                g_hash_table_insert(declarations, hash_key(keys[i]),
                                    hash_key((uintptr_t)g_hash_table_lookup(declarations, hash_key(keys[i])) + hash));
    }
}

GHashTable *needs_of_libraries(Needs *needs)
{
    g_autoptr(GArray) roots = g_array_new(false, false, sizeof(unsigned));
    FOR_EACH (const EmittedFile, file, needs->emitted->files)
        if (!file->system)
            add_laid_out(needs, file, roots);
    g_autoptr(GArray) found = follow(needs, roots, true);
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    GHashTable *declarations = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const unsigned, index, found) {
        const Statement *statement = emitted_statement(needs->emitted, *index);
        for (unsigned i = 0; i < statement->name_count && is_system(needs, *index); i++) {
            Token name = statement_name(needs->emitted->cut, statement, i);
            if (g_hash_table_add(counted, hash_key(hash_token(name))))
                add_library_name(needs, name, declarations, counted);
        }
    }
    return declarations;
}

/* One of the project's statements that some file needs. */
typedef struct {
    uint64_t hash;
    GArray *uses;     /* unsigned: of the project's statements, by their place among these */
    uint64_t wanting; /* a bit for each file of the batch that needs it */
    uint64_t told;    /* those of them that its uses have too */
} Needed;

static void needed_clear(void *needed)
{
    g_array_unref(((Needed *)needed)->uses);
}

static int last_first(const void *a, const void *b)
{
    return (*(const unsigned *)a < *(const unsigned *)b) - (*(const unsigned *)a > *(const unsigned *)b);
}

/* A statement mostly uses earlier ones, so the last comes first. `places` gets the place of each, from 1. */
static GArray *list_needed(Needs *needs, const GPtrArray *files, unsigned *places)
{
    g_autoptr(GArray) roots = g_array_new(false, false, sizeof(unsigned));
    FOR_EACH (const EmittedFile, file, files)
        add_laid_out(needs, file, roots);
    g_autoptr(GArray) found = follow(needs, roots, false);
    g_array_sort(found, last_first);
    for (unsigned i = 0; i < found->len; i++)
        places[g_array_index(found, unsigned, i)] = i + 1;
    GArray *all = g_array_new(false, false, sizeof(Needed));
    g_array_set_clear_func(all, needed_clear);
    FOR_EACH_VALUE (const unsigned, index, found) {
        Needed needed = {needs->nodes[*index].hash, .uses = g_array_new(false, false, sizeof(unsigned))};
        FOR_EACH_VALUE (const unsigned, used, needs->nodes[*index].uses)
            if (places[*used] && !is_system(needs, *used))
                g_array_append_vals(needed.uses, &(unsigned){places[*used] - 1}, 1);
        g_array_append_val(all, needed);
    }
    return all;
}

static void spread_wants(GArray *all)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_VALUE (Needed, needed, all) {
            if (needed->told == needed->wanting)
                continue;
            needed->told = needed->wanting;
            changed = true;
            for (unsigned i = 0; i < needed->uses->len; i++)
                g_array_index(all, Needed, g_array_index(needed->uses, unsigned, i)).wanting |= needed->wanting;
        }
    }
}

/* Neither the order of the includes counts, nor how often a typedef is repeated. It clears the bits. */
static void sum_up(GArray *all, uint64_t *digests)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (Needed, needed, all) {
        uint64_t before = (uintptr_t)g_hash_table_lookup(counted, hash_key(needed->hash));
        for (uint64_t rest = needed->wanting & ~before; rest; rest &= rest - 1)
            digests[__builtin_ctzll(rest)] += needed->hash;
        g_hash_table_insert(counted, hash_key(needed->hash), hash_key(before | needed->wanting));
        needed->wanting = needed->told = 0;
    }
}

/* Hundreds of files need much the same statements, so 64 of them are followed at once. */
uint64_t *needs_digests(Needs *needs, const GPtrArray *files)
{
    uint64_t *digests = g_new0(uint64_t, files->len);
    g_autofree unsigned *places = g_new0(unsigned, needs->emitted->cut->statements->len);
    g_autoptr(GArray) all = list_needed(needs, files, places);
    for (unsigned first = 0; first < files->len; first += 64) {
        for (unsigned i = first; i < MIN(files->len, first + 64); i++) {
            g_autoptr(GArray) roots = g_array_new(false, false, sizeof(unsigned));
            add_laid_out(needs, files->pdata[i], roots);
            FOR_EACH_VALUE (const unsigned, root, roots)
                g_array_index(all, Needed, places[*root] - 1).wanting |= (uint64_t)1 << (i - first);
        }
        spread_wants(all);
        sum_up(all, digests + first);
    }
    return digests;
}
