/* Command lines as lists of words. No shell ever sees them. */
#pragma once

#include "base/text.h"

/* Adds the words to `expanded`, with the content of each @FILE in its place. Paths are taken from `base`. */
bool words_expand(GPtrArray *expanded, const GPtrArray *words, const char *base, GError **error);
/* Splits a command line as a shell would, with nothing expanded or run. */
bool words_split(GPtrArray *words, const char *line, GError **error);
/* Adds the words of a response file. */
bool words_read(GPtrArray *words, const char *name, const char *base, GError **error);

/* Absolute, with links left as they are. `base` is absolute. */
static inline const char *path_from(const char *base, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, base);
    return intern(absolute);
}

/* By its name, a command's output is no object and no library. */
static inline bool path_is_program(const char *output)
{
    return text_matches(output, "(\\A|/)[^./]+(\\.(exe|out|x))?\\z");
}
