/* Finds the compile commands in what a build tool says that it would run. */
#pragma once

#include "base/json.h"

/* A simple command, as a shell would run it. */
typedef struct {
    const char *folder;
    GPtrArray *words;       /* from the program on */
    const char *unexpanded; /* a part that may give flags, and that only a shell could expand; or NULL */
} Step;

GArray *steps_new(void);
/* Adds the commands of one line that starts in the folder. If `may_ask`, a `pkg-config ...` in it is run. */
void steps_add_line(GArray *steps, const char *line, const char *folder, bool may_ask);

typedef enum {
    LISTING_WHOLE,      /* the steps compile nothing else */
    LISTING_HAS_SCRIPT, /* one runs a script, which may */
    LISTING_HAS_HOLES,  /* one was not understood, and names a compiler or a device source */
} Listing;

/* Adds an entry of a compile database for each source that a step compiles. Beside the usual keys it may have
 * "targets", the programs and libraries that hold it, and "unexpanded". */
Listing steps_list_compiles(const GArray *steps, json_t *entries);
