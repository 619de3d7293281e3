/* The build tools that --build can ask for their compile commands. Each has a file, and a row in learn.c. */
#pragma once

#include "base/json.h"
#include "base/process.h"

typedef struct {
    const GPtrArray *variables; /* the NAME=VALUE words before the program */
    const GPtrArray *words;     /* the user's command, from the program on */
    const char *folder;         /* where it runs, in a copy of the project */
    const char *build_folder;   /* an empty one */

    /* Set by the tool: */
    json_t *entries;        /* those of a compile database */
    bool lists_all;         /* no custom command of the build can compile what the entries lack */
    const char *incomplete; /* the tool's error, if it may have left commands out; else NULL */
} DryRun;

bool make_list_commands(DryRun *run, GError **error);
bool cmake_list_commands(DryRun *run, GError **error);
bool meson_list_commands(DryRun *run, GError **error);
bool ninja_list_commands(DryRun *run, GError **error);
bool setup_py_list_commands(DryRun *run, GError **error);

/* tool.c */
/* Runs the words in the folder, with the user's variables. False unless the program ran and ended with status 0; the
 * error then quotes it. */
bool dry_run_call(const DryRun *run, const GPtrArray *words, const char *folder, Output *output, GError **error);
/* The same in the run's folder, for a tool that writes compile_commands.json into the build folder. */
bool dry_run_configure(DryRun *run, const GPtrArray *words, GError **error);
/* Takes the entries from what the tool would run (Step). */
void dry_run_take_steps(DryRun *run, const GArray *steps);
/* The folder that -C leads to. */
const char *folder_after_options(const GPtrArray *words, const char *folder);
