/* What a file's text shows without a compiler, in all of its branches. It serves to plan, never to judge. */
#pragma once

#include "project/tree.h"
#include "text/source.h"

/* A function that is defined, or a type or a constant that is declared, outside any function or class. */
typedef struct {
    const char *name;
    bool is_function;
    bool is_type;
} Declaration;

typedef enum {
    MENTION_DEFINES,  /* a function, a method's class, or a variable, for the linker */
    MENTION_DECLARES, /* the same, and leaves the definition to another source */
    MENTION_RECORD,   /* defines a struct or an enum */
    MENTION_ALIAS,    /* a typedef or a constant */
    MENTION_MACRO,
} MentionKind;

/* A statement or a directive that gives a name its meaning, or takes it from the linker. */
typedef struct {
    const char *name;
    MentionKind kind;
    const char *file;
    const char *start, *end; /* the statement up to any function body, or the directive, in the file's code */
    GPtrArray *grounds;      /* its words, and those of the conditions around it; NULL until they are needed */
} Mention;

typedef struct {
    GHashTable *words;    /* interned; those of its strings too */
    GArray *declarations; /* Declaration */
    GArray *mentions;     /* Mention */
} Outline;

/* It is empty if the file cannot be read, and stays for the run. For one thread at a time. */
const Outline *outline_get(const char *path);
/* The same for its mentions alone, which is quicker. */
const GArray *outline_mentions(const char *path);

/* The code with spaces for its directives and its literals. */
char *source_bare_code(const Source *source);
/* Adds each identifier of the text to the set. */
void words_add(GHashTable *words, const char *text);
/* The macro that a #define or #undef names, or NULL for any other directive. */
const char *directive_macro(const Directive *directive);
/* Every #define (Directive) of the project, those of its submodules too. */
GPtrArray *tree_definitions(const Tree *tree);
