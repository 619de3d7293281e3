/* The edited headers of which text/edited_names.h can tell, and the sources that their names reach. This needs the text
 * before the edit, which only --staged knows. */
#pragma once

#include "plan/planner.h"

typedef struct {
    GPtrArray *headers;
    GPtrArray *names;  /* those of all the headers */
    GPtrArray *owners; /* the header of each name */
} NamedEdits;

/* It leaves out a header that no two device sources include. */
NamedEdits named_edits_find(const Planner *planner);
void named_edits_clear(NamedEdits *edits);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NamedEdits, named_edits_clear)

/* Whether one of the files has a name whose header it is not, or macros may paste one together. */
bool named_edits_reach(const NamedEdits *edits, const GPtrArray *files);
/* The same for the files that a host reads up to the last of a set of headers, if the others among them declare
 * anything that those headers use. */
bool named_edits_reach_headers(const NamedEdits *edits, const GPtrArray *files, GHashTable *headers);
/* Whether the source defines a struct that an edited header only declares. A new pointer may have made it cross. */
bool named_edits_reach_structs(const NamedEdits *edits, const Compilation *device);
