/* The command line and the configuration, as one constant value. No other code reads an option. */
#pragma once

#include "settings/config.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF, FORMAT_GITHUB, FORMAT_GITLAB, FORMAT_COUNT } Format;
typedef enum { WHEN_AUTO, WHEN_ALWAYS, WHEN_NEVER } When;

/* What a run is for. Those before TASK_INIT need no project. */
typedef enum {
    TASK_HELP,
    TASK_VERSION,
    TASK_EXPLAIN,
    TASK_LIST_SIDES,
    TASK_INIT,
    TASK_PLAN,
    TASK_CHECK,
    TASK_DIFF,
    TASK_FIX,
    TASK_ASSERTS,
} Task;

/* --side-flag or --side-compiler */
typedef struct {
    const char *side;
    const char *value;
} SideOption;

/* It stays for the run. Strings are interned, and NULL if they were not given. No list is NULL unless it says so. */
typedef struct {
    Task task;
    const char *rule; /* to explain */

    /* What is checked */
    GPtrArray *files;        /* absolute, each once */
    bool changed;            /* the files were edited: check what they affect */
    bool staged;             /* so were those of git's index, which is read in place of the work tree */
    bool is_part_of_hook;    /* cli/hook.c has started this run */
    bool only_if_reached;    /* such a run prints nothing if the edit reaches nothing */
    bool alone;              /* each is checked by itself, even within a project */
    const char *device_file; /* absolute */
    GPtrArray *shaders;      /* absolute */
    GPtrArray *against;      /* binaries and saved reports, as typed */
    Selection selection;
    bool sharded;
    unsigned shard, shards; /* 1 of 1 if the run is not sharded */

    /* With what */
    GPtrArray *sides;                    /* those of --sides, each once */
    GPtrArray *flags;                    /* for every side, as flags_add() leaves them */
    GPtrArray *responses;                /* the files that the flags name with '@', absolute */
    GArray *side_flags, *side_compilers; /* SideOption */
    const char *host_target;
    bool builtin_headers;

    /* The project */
    const char *config_file; /* as typed */
    const Config *config;    /* NULL for a task that needs no project */
    const char *build;       /* the command of --build */
    const char *database;    /* from -p or the configuration */
    bool database_typed;     /* with -p */
    Trust trust;

    /* What fails */
    bool strict;
    const char *baseline, *write_baseline;

    /* The report */
    Format format;
    const char *output;
    bool show;
    When color;

    /* The probe */
    bool probe;
    GPtrArray *probe_via; /* the words of the command; none to probe on this machine */
    const char *probe_bundle;
    When generated;

    /* The run */
    unsigned jobs, timeout;
    const char *keep_temps;
    bool no_cache, verbose;
} Settings;

/* `words` are the program's arguments. An error is bad usage, or a configuration that cannot be used. The
 * task, the report's format and the files that were named are set even then. */
bool settings_read(Settings *settings, char **words, GError **error);
/* The values of those options (SideOption) that are for this side, in their order. */
GPtrArray *side_options_for(const GArray *options, const Side *side);
