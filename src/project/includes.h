/* The include graph, from the files' text: an #include counts in whatever branch it stands. For one thread at a time;
 * everything stays for the run. */
#pragma once

#include "project/tree.h"
#include "text/source.h"

typedef struct {
    const char *includer;
    const Directive *directive;
    const char *name;            /* as written; NULL if a macro gives it */
    const char *path;            /* the project's file, or NULL */
    const char *folder;          /* where it was found although no flag names that folder, or NULL */
    const char *option;          /* the flag for that folder, unless it may come after the system's; or NULL */
    const GPtrArray *candidates; /* the files that it might mean, if there are several; else NULL */
    bool missing;
    bool computed; /* a macro that the project or a flag defines gives its name, so it may be any file */
} Include;

/* Says which files an include with candidates may mean, and the line of configuration that chooses one. */
const char *include_ambiguity(const Include *include, const char *root);

/* Where includes are looked for under one set of flags. */
typedef struct Search Search;

typedef struct {
    const Tree *tree;
    GPtrArray *system; /* the folders of the compilers and SDKs; NULL until they are needed */
    GPtrArray *build;  /* every include folder that the compile database names */
    GHashTable *searches, *candidates;
    GHashTable *macros; /* the set of the -D flags and their macros, and once `has_all_macros`, the project's files */
    bool has_all_macros;
    GString *macro_flags; /* the -D flags, one after the other */
} Graph;

Graph *graph_new(const Tree *tree);
/* If `infers`, a file that the flags do not lead to is looked for by its name. */
Search *graph_search(Graph *graph, const GPtrArray *flags, bool infers);
/* The file's includes (Include), in order. */
const GArray *search_includes(Search *search, const char *path);

/* The first of the flags' folders in which `#include <name>` finds a file, or NULL. */
const char *search_folder_with(Search *search, const char *name);
/* The files that -include names. */
const GPtrArray *search_forced(const Search *search);

/* All that a file leads to. */
typedef struct {
    GPtrArray *files; /* itself first, then in the order of inclusion */
    GHashTable *set;
    GPtrArray *includes; /* Include: those of all the files */
    GPtrArray *certain;  /* Include: those to which no conditional leads */
    bool computed;       /* one of them is */
} Reach;

const Reach *search_reach(Search *search, const char *path);

/* Whether it includes the file whatever branches are taken. */
bool reach_is_certain(const Reach *reach, const char *path);

static inline bool reach_has(const Reach *reach, const char *path)
{
    return g_hash_table_contains(reach->set, path);
}
