/* The options, as they were typed. A text or a list is NULL if its option was not given. */
#pragma once

#include "base/text.h"

typedef struct {
    GPtrArray *files, *flags; /* never NULL */

    const char *format, *output, *color, *explain;
    bool json, show, strict;

    GPtrArray *sides, *side_flags, *side_compilers, *launches, *pairs, *shaders, *types, *ignored_types;
    const char *host_target, *device_file;
    bool builtin_headers, list_sides;

    const char *database, *build, *config, *shard;
    GPtrArray *trusted_compilers;
    bool init, plan, changed;

    bool staged;
    /* What cli/hook.c tells the runs that it starts */
    const char *hook_work_tree, *hook_copy;
    GPtrArray *hook_excluded;
    bool hook_if_reached;

    const char *probe_via, *probe_bundle, *generated;
    bool probe;

    const char *baseline, *write_baseline;
    GPtrArray *against;

    bool diff, fix, asserts;

    const char *jobs, *timeout, *keep_temps;
    bool alone, no_cache, verbose, help, version;
} CommandLine;

bool command_line_read(CommandLine *given, char **words, GError **error);
/* The answer to --help. */
void command_line_describe(GString *help);
