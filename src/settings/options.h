/* The command line, read by a table. No abbreviation is accepted, so a new option never changes an old script. */
#pragma once

#include "base/text.h"

typedef enum {
    OPTION_TITLE, /* no option: it starts a section of the help */
    OPTION_FLAG,  /* bool */
    OPTION_TEXT,  /* const char *: the last value */
    OPTION_LIST,  /* GPtrArray *, made on first use: every value */
} OptionKind;

typedef struct {
    const char *name; /* "--sides" or "-j"; NULL ends a table */
    OptionKind kind;
    size_t offset;     /* of its field in the record that the options fill */
    const char *value; /* its name in the help */
    const char *help;
} Option;

/* Compiler flags, and all that follows "--", go to `flags`; other words to `files`. After an error, the other
 * options are still read. */
bool options_parse(char **words, const Option *table, void *record, GPtrArray *flags, GPtrArray *files, GError **error);
void options_describe(GString *help, const Option *table);

/* Leaves `*number` alone if `text` is NULL. */
bool option_number(const char *name, const char *text, unsigned *number, GError **error);
/* Splits "SIDE=FLAG" at its first '='. `form` is for the error. */
bool option_pair(const char *name, const char *form, const char *text, const char **left, const char **right,
                 GError **error);
