/* A header that is asked for and absent is not among the files that a compiler read, and yet the result rests on it.
 * These are the names that a text may ask for: too many, never too few. */
#pragma once

#include "base/text.h"

/* Among the names, this one stands for all: a macro makes the name, as in __has_include(USER_CONFIG). */
#define ANY_NAME "*"

/* Adds the parts of a path to a set of interned strings: "sub" and "a.h" for "sub/a.h". */
void names_add_path(GHashTable *names, const char *path);
/* Adds what a file asks for. Each file is read once in a run. */
void names_add_file(GHashTable *names, const char *path, bool own);
void names_add_flags(GHashTable *names, const GPtrArray *flags);
/* Adds every word of the project's file's directives, and of the flags: a macro may make a folder's name of any. */
void names_add_words(GHashTable *names, const GPtrArray *own, const GPtrArray *flags);
