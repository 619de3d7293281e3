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

typedef struct {
    GHashTable *words;    /* interned; those of its strings too */
    GArray *declarations; /* Declaration */
} Outline;

/* It is empty if the file cannot be read, and stays for the run. For one thread at a time. */
const Outline *outline_get(const char *path);

/* The code with spaces for its directives and its literals. */
char *source_bare_code(const Source *source);
/* Adds each identifier of the text to the set. */
void words_add(GHashTable *words, const char *text);
/* The macro that a #define or #undef names, or NULL for any other directive. */
const char *directive_macro(const Directive *directive);
/* Every #define (Directive) of the project, those of its submodules too. */
GPtrArray *tree_definitions(const Tree *tree);
