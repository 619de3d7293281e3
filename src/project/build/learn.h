/* --build: asks the user's build tool for its compile commands, and keeps them in the cache for later runs. Only the
 * command line starts a tool. What is kept is data, like any compile database, and its command is never run again. */
#pragma once

#include "project/tree.h"
#include "settings/settings.h"

typedef struct {
    const char *folder;     /* it holds the database, and what the tool generated */
    const char *option;     /* as the user gave it: "--build 'make GPU=1'" */
    const char *run_in;     /* the folder in which the user did */
    const char *incomplete; /* the tool's error, if it may have left commands out; else NULL */
    bool lists_all;         /* the build compiles nothing else */
    GPtrArray *gained;      /* the project's folders in which the tool generated code */
    GHashTable *sources;    /* the set of those that the project had then, whether they are built or not */
    GPtrArray *changed;     /* the build files that have changed since */
} Learnt;

/* Runs the tool of --build. */
Learnt *learn_build(const Settings *settings, const Tree *tree, GError **error);
/* What an earlier run learnt of the project, or NULL. */
Learnt *learnt_recall(const char *root);
/* Whether the source was added to the project since. `learnt` may be NULL. */
bool learnt_is_older_than(const Learnt *learnt, const char *file);
/* Where the file or folder would be if the tool had generated it. */
const char *learnt_generated(const Learnt *learnt, const char *path);
void learnt_free(Learnt *learnt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Learnt, learnt_free)
