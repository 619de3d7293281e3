/* Cuts C or C++ into its statements at namespace scope, and tells what each declares. It knows brackets and a few
 * keywords, and no grammar. In a preprocessor's output that is enough. In a source it sees every branch and no macro's
 * meaning, so there it can only narrow a search. */
#pragma once

#include "text/tokens.h"

typedef struct Scope {
    const char *opening; /* "namespace a {" or "extern \"C\" {" */
    const char *name;    /* NULL unless it is a named namespace */
    const struct Scope *outer;
} Scope;

typedef enum {
    STATEMENT_TYPE,      /* it defines a class or an enum */
    STATEMENT_FUNCTION,  /* with a body or without */
    STATEMENT_FORWARD,   /* struct A; */
    STATEMENT_DIRECTIVE, /* using namespace a; */
    STATEMENT_OTHER,     /* a typedef, an alias, a variable, a constant, an assertion */
} StatementKind;

typedef struct {
    StatementKind kind;
    const char *start, *end; /* in the text */
    const char *body;        /* the '{' of a function's, or NULL */
    const Scope *scope;      /* NULL at file scope */
    unsigned first_name, name_count;
    bool is_template;
    bool specializes; /* template <> struct A<int> */
    bool evaluable;   /* a function that a type or a constant may depend on: constexpr, or with a deduced result */
} Statement;

typedef struct {
    GArray *statements; /* Statement, in order */
    GArray *names;      /* Token: what they declare */
    GArray *directives; /* Token: each directive, whole */
    GPtrArray *scopes;
} Statements;

Statements *statements_cut(const char *text, size_t length);
void statements_free(Statements *statements);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Statements, statements_free)

static inline Token statement_name(const Statements *all, const Statement *statement, unsigned index)
{
    return g_array_index(all->names, Token, statement->first_name + index);
}

static inline Tokenizer statement_tokens(const Statement *statement)
{
    return tokenizer_new(statement->start, (size_t)(statement->end - statement->start));
}

/* Finds the braces around a class's members, whose text can be cut in turn. False if it defines no class. */
bool statement_find_members(const Statement *statement, const char **open, const char **close);

/* What qualifies its first name, as `vector` does in `void vector<T>::clear() {`. Its start is NULL if nothing does. */
Token statement_class_of_definition(const Statements *all, const Statement *statement);

/* Whether a parenthesis after this word holds an operand, as after sizeof, and not a function's parameters. */
bool word_takes_operand(Token word);
