/* What a file's text shows without a compiler, in all of its branches. It serves to plan, never to judge. */
#pragma once

#include "base/source.h"

/* A name that is declared outside any function or class. */
typedef struct {
    const char *name;
    bool is_function; /* else a type or a constant */
    unsigned line, last_line;
} Declaration;

typedef struct {
    GHashTable *words;    /* interned */
    GArray *declarations; /* Declaration */
    GHashTable *nested;   /* the lines of directives that stand inside a class or a function */
} Outline;

/* It is empty if the file cannot be read, and stays for the run. For one thread at a time. */
const Outline *outline_get(const char *path);

/* The code with spaces for its directives and the contents of its literals. */
char *source_bare_code(const Source *source);
/* Adds each identifier of the text to the set. */
void words_add(GHashTable *words, const char *text);
/* The macro that a #define or #undef names, or NULL for any other directive. */
const char *directive_macro(const Directive *directive);
/* Whether it is the #define of an include guard. */
bool directive_guards(const Source *source, const Directive *directive);
bool directive_packs(const Directive *directive);
