/* The names by which a harness, its compiler's messages and its reader know one another. */
#pragma once

/* Entry N is `struct kabicheck_entry_N { TYPE *type; char number[NUMBER]; }`. */
#define HARNESS_ENTRY "kabicheck_entry_"
/* Entry N stands on line N of this file, by a #line directive. No such file exists. */
#define HARNESS_FILE "/kabicheck-entries"
/* The first declaration of a harness, which follows the user's text. */
#define HARNESS_START "typedef int kabicheck_start;"
