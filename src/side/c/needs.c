#include "side/c/needs.h"

#include "base/hash.h"

/* What is known of one statement, once it has been looked at. */
typedef struct {
    GArray *uses; /* unsigned: the statements that it needs directly; NULL until then */
    uint64_t hash;
    unsigned visit;
} Node;

struct Needs {
    const Emitted *emitted;
    Purpose purpose;
    Node *nodes;
    GArray *using_directives; /* unsigned: the project's */
    unsigned visit;
};

Needs *needs_new(const Emitted *emitted, Purpose purpose)
{
    unsigned count = emitted->cut->statements->len;
    Needs *needs = g_new(Needs, 1);
    *needs = (Needs){emitted, purpose, g_new0(Node, count), g_array_new(false, false, sizeof(unsigned)), 0};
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
        if (*index < user && directive->name_count &&
            is_in_namespace(emitted_statement(needs->emitted, used), statement_name(needs->emitted->cut, directive, 0)))
            g_array_append_val(uses, *index);
    }
}

static void use_name(const Needs *needs, unsigned user, Token name, bool qualified, GArray *uses)
{
    bool users_own = !emitted_place(needs->emitted, user)->file->system;
    FOR_EACH_VALUE (const unsigned, used, g_hash_table_lookup(needs->emitted->declarers, hash_key(hash_token(name)))) {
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

/* Where a walk through a class stands among its members. */
typedef struct {
    Token previous;
    bool evaluable;      /* the member at hand is constexpr or has a deduced type */
    bool has_parameters; /* it is a function */
} Members;

/* Whether this brace opens the body of a function on which no layout can depend. */
static bool opens_idle_body(Members *members, Token token)
{
    bool after_head = token_is(members->previous, ")") || token_is(members->previous, "const") ||
                      token_is(members->previous, "noexcept") || token_is(members->previous, "override");
    bool idle = token_is(token, "{") && after_head && members->has_parameters && !members->evaluable;
    if (token_is(token, ";") || token_is(token, "{") || token_is(token, "}"))
        *members = (Members){0};
    else if (token_is(token, "constexpr") || token_is(token, "consteval") || token_is(token, "auto") ||
             token_is(token, "struct") || token_is(token, "class") || token_is(token, "union"))
        members->evaluable = true;
    else if (token_is(token, "(") && !word_takes_operand(members->previous))
        members->has_parameters = true;
    members->previous = token;
    return idle;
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
    Node *node = &needs->nodes[index];
    node->uses = g_array_new(false, false, sizeof(unsigned));
    node->hash = emitted_place(needs->emitted, index)->pragmas;
    for (const Scope *scope = statement->scope; scope; scope = scope->outer)
        if (scope->name)
            node->hash = hash_join(node->hash, hash_text(scope->opening));
    bool for_layout = needs->purpose == NEEDS_FOR_LAYOUT;
    bool idle = for_layout && statement->kind == STATEMENT_FUNCTION && !statement->evaluable;
    bool follows_names = !idle || is_kernel(statement);
    Tokenizer tokenizer = statement_tokens(statement);
    Members members = {.previous = {.start = ""}};
    for (Token token; tokenizer_next_code(&tokenizer, &token) && !(idle && token.start == statement->body);) {
        Token previous = members.previous;
        node->hash = hash_join(node->hash, hash_token(token));
        if (opens_idle_body(&members, token) && for_layout && !statement->body)
            skip_body(&tokenizer);
        else if (token.kind == TOKEN_WORD && !token_is(previous, ".") && follows_names)
            use_name(needs, index, token, token_is(previous, "::"), node->uses);
    }
}

static void visit(Needs *needs, unsigned index, GArray *found)
{
    if (needs->nodes[index].visit == needs->visit)
        return;
    needs->nodes[index].visit = needs->visit;
    g_array_append_val(found, index);
}

GArray *needs_of(Needs *needs, const GArray *statements)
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
            visit(needs, *used, found);
    }
    return found;
}

static bool is_laid_out(const Statement *statement)
{
    if (statement->kind == STATEMENT_FUNCTION)
        return is_kernel(statement);
    return statement->kind == STATEMENT_TYPE || statement->kind == STATEMENT_OTHER;
}

uint64_t needs_digest(Needs *needs, const EmittedFile *file)
{
    g_autoptr(GArray) roots = g_array_new(false, false, sizeof(unsigned));
    FOR_EACH_VALUE (const unsigned, index, file->statements)
        if (is_laid_out(emitted_statement(needs->emitted, *index)))
            g_array_append_val(roots, *index);
    g_autoptr(GArray) found = needs_of(needs, roots);
    /* Neither the order of the includes counts, nor how often a library repeats a typedef. */
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    uint64_t digest = 0;
    FOR_EACH_VALUE (const unsigned, index, found)
        if (g_hash_table_add(counted, hash_key(needs->nodes[*index].hash)))
            digest += needs->nodes[*index].hash;
    return digest;
}
