/* What the parts of the census share. */
#pragma once

#include "link/census.h"
#include "text/foreign.h"

typedef struct {
    const CensusScope *scope;
    GArray *entries; /* CensusEntry */
    GPtrArray
        *host_files; /* the sources that the build compiles for a host, and the project's headers that they reach */
} Census;

/* Whether the run is to report on the file. */
bool census_covers(const Census *census, const char *file);
/* Whether the preprocessor kept the line in any source whose calls were read. */
bool census_line_is_compiled(const Census *census, Location place);
Location census_location(const Source *source, const char *at);

/* names.c: the strings of hosts that may be the name of a kernel or of a file. */
typedef struct HostNames HostNames;
HostNames *host_names_new(void);
void host_names_free(HostNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostNames, host_names_free)
/* A path counts by its last part. */
void host_names_read(HostNames *names, const Source *source);
/* Location: the first string with that name in each file; or NULL. */
const GArray *host_names_find(const HostNames *names, const char *name);

/* calls.c */
void census_add_calls(Census *census);

/* guesses.c */
void census_add_guesses(Census *census);

/* kernels.c */
typedef struct {
    const char *name;
    Location location;
    bool is_opencl;
} TextKernel;

/* Adds the kernels (TextKernel) with parameters that the file defines, in its code or in its strings. */
void kernels_in_text(const Source *source, GArray *kernels);
void census_add_kernels(Census *census, const GArray *kernels, const HostNames *named);

/* foreign.c */
void census_add_foreign(Census *census, const GArray *kernels, const HostNames *named);
