/* Compiler flags in one form: a flag and its value are one word, and paths are absolute. */
#pragma once

#include "base/text.h"

/* Whether the flag's value is the next word, as in "-I folder". */
bool flag_takes_next_word(const char *flag);
/* Adds the words to the list in that form. Paths are taken from `base`. Flags that only change a compiler's output or
 * debug information are left out. */
bool flags_add(GPtrArray *flags, const GPtrArray *words, const char *base, GError **error);

/* What follows the prefix, or NULL if the flag has another. */
const char *flag_value(const char *flag, const char *prefix);
/* The folder of -I, -isystem, -iquote or -idirafter; else NULL. */
const char *flag_folder(const char *flag);
