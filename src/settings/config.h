/* .kabicheck.yaml. Globs are from its folder, and paths are absolute. It stays for the run. */
#pragma once

#include "model/selection.h"
#include "model/warning.h"
#include "project/trust.h"
#include "side/side.h"

#define CONFIG_NAME ".kabicheck.yaml"

enum { CONFIG_VERSION = 1 };
enum { SEVERITY_OFF = SEVERITY_NOTE + 1, SEVERITY_UNSET };

typedef struct {
    const char *sides; /* a side's name, a group's, or NULL for all */
    GPtrArray *flags;
} SideFlags;

/* What may be set for some paths only. */
typedef struct {
    GPtrArray *paths; /* globs; none for the settings of the whole project */
    GPtrArray *sides;
    GArray *flags; /* SideFlags */
    Selection selection;
    int severities[RULE_COUNT];
} PathSettings;

typedef struct {
    const char *host, *device;
} FilePair;

typedef struct {
    const char *path; /* NULL if there is no file */
    const char *root;
    GPtrArray *files, *excluded; /* globs */
    unsigned files_line;
    GArray *pairs, *shaders; /* FilePair */
    GArray *functions;       /* RuntimeFunction */
    const char *database, *baseline, *host_target;
    bool no_database, builtin_headers, strict;
    GPtrArray *settings;  /* Settings: those of the whole project, then the overrides */
    GPtrArray *responses; /* the files that its flags name with '@' */
    GArray *warnings;
} Config;

/* What holds where a project has no such file. */
Config *config_new(const char *root);
bool config_read(Config *config, const char *path, const Trust *trust, GError **error);

/* The Settings for either of two files, in their order. `other` may be NULL. */
GPtrArray *config_settings_for(const Config *config, const char *file, const char *other);
