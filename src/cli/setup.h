/* Makes sides from all that has a say in them: the build, then the configuration, then the command line. */
#pragma once

#include "cli/config.h"
#include "cli/feature.h"
#include "project/context.h"

typedef struct {
    Plan *plan;
    Config *config;
    Project *project;     /* NULL if files are checked by themselves */
    const char *database; /* its path, or NULL */
} Setup;

/* The sides that the user or the configuration names for a file; none if neither does. */
GPtrArray *setup_named_sides(const Setup *setup, const char *file);
/* The sides for a file that is checked by itself. */
GPtrArray *setup_file_sides(const Setup *setup, const char *file, const char *device_file);
/* The passes of the GPU compilers for a device source. None if the named sides are all for other sources. */
GPtrArray *setup_gpu_sides(const Setup *setup, const Compilation *source, const char *file);
/* The plain hosts for a host source. `file` is the one that is checked. */
GPtrArray *setup_plain_sides(const Setup *setup, const Compilation *source, const char *file);

/* The side that reads `own` when `file` is checked. `source` says how `own` is built, and may be NULL. */
Side *setup_side(const Setup *setup, const char *name, const char *file, const char *own, const Compilation *source);
/* For Blueprint. The context is the Setup. */
void setup_add_flags(const Compilation *source, GPtrArray *flags, void *context);
