/* A source file as lines and preprocessor directives. Each file is read once, and stays for the run. */
#pragma once

#include "text/tokens.h"

/* One arm of a conditional: from its #if, #elif or #else up to the next of those, or the #endif. */
typedef struct Branch {
    unsigned line;      /* of its directive */
    unsigned last_line; /* of its directive, which may be continued */
    unsigned end;       /* line of the directive that ends it */
    const char *condition;
    const struct Branch *parent; /* NULL at the top level; a file's include guard is no branch */
    const struct Branch *first;  /* the #if of its conditional */
    const struct Branch *next;   /* the following #elif or #else, or NULL */
} Branch;

typedef struct {
    unsigned line;
    size_t start, end; /* offsets of its '#', and of the end of its last line */
    const char *name;  /* "include" */
    const char *rest;  /* "<stdint.h>" */
    const Branch *branch;
} Directive;

typedef struct {
    const char *path;
    const char *text; /* the file's bytes */
    const char *code; /* the same, with spaces for comments and a byte order mark */
    size_t length;
    GArray *line_starts; /* size_t */
    GArray *directives;  /* Directive */
    GPtrArray *branches;
    GArray *comments;       /* Token */
    const Directive *guard; /* the #ifndef of its include guard, which its #define follows; or NULL */
} Source;

static inline bool directive_includes(const Directive *directive)
{
    return g_str_has_prefix(directive->name, "include") || g_str_equal(directive->name, "import");
}

/* Why no compiler can be given the file, as in "it is saved as UTF-16, ...", or NULL. Only its start is read. */
const char *source_problem(const char *path);
/* NULL if the path is NULL, or the file cannot be read or is too large. */
const Source *source_get(const char *path);
/* A generated source, which has no path. The text must outlive it. */
Source *source_of_text(const char *text);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* The file's directives (Directive), or NULL if it cannot be read. */
static inline const GArray *source_directives(const char *path)
{
    const Source *source = source_get(path);
    return source ? source->directives : NULL;
}

static inline unsigned source_line_count(const Source *source)
{
    return source->line_starts->len;
}

/* Lines count from 1. Past the last line, the offset is the file's length. */
size_t source_offset(const Source *source, unsigned line);
unsigned source_line_of(const Source *source, size_t offset);
/* A line without its ending, as written or without comments. "" if there is none. */
const char *source_line(const Source *source, unsigned line);
const char *source_code_line(const Source *source, unsigned line);
/* The column of a whole word in a line's code, from 1, or 0. */
unsigned source_find_word(const Source *source, unsigned line, const char *word);
/* The innermost branch that holds the line, or NULL. */
const Branch *source_branch_at(const Source *source, unsigned line);
