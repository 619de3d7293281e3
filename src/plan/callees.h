/* Finds the kernel that a handle names: in the string or the file that its program is made from, or else in the nearest
 * device sources that have the name. */
#pragma once

#include "follow/follow.h"
#include "link/program_text.h"
#include "plan/planner.h"

/* A file, and how its sides are made. */
typedef struct {
    const char *file;
    const Compilation *compilation; /* NULL if it is checked by itself */
    const char *checked_file;       /* whose settings hold */
    GPtrArray *names;               /* of its sides */
} Readable;

Readable *readable_of_source(const Planner *planner, const Compilation *source);
Readable *readable_of_file(const Planner *planner, const char *file, const char *checked_file, const char *device_file);
void readable_free(Readable *readable);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Readable, readable_free)
Side *readable_side(const Planner *planner, const Readable *readable, const char *name);

/* A device source or a text that may have a kernel, with one set of options. */
typedef struct {
    const Readable *host;
    const Readable *device; /* NULL if the host puts the text together */
    Program program;        /* with no text if the device source is compiled as it stands */
    unsigned rank;          /* greater for a likelier one */
} Callee;

typedef struct {
    const Planner *planner;
    const GPtrArray *hosts, *devices; /* Readable */
    const Followed *followed;
    GHashTable *candidates; /* Handle -> GArray of Callee */
    GHashTable *versions;
    GHashTable *macros; /* a name -> what callees_name_macro() gave */
} Callees;

Callees *callees_new(const Planner *planner, const GPtrArray *hosts, const GPtrArray *devices,
                     const Followed *followed);
void callees_free(Callees *callees);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Callees, callees_free)

/* Callee, the likeliest first. It goes by their text alone. */
const GArray *callees_find(Callees *callees, const Handle *handle);
/* The files of the likeliest. */
GPtrArray *callees_files(Callees *callees, const Handle *handle);
/* Whether any string of the hosts is the macro's name, or has a -D for it. */
bool callees_name_macro(Callees *callees, const char *macro);
const Readable *callees_host(const Callees *callees, const Handle *handle);
Surroundings callee_surroundings(const Callees *callees, const Callee *callee);
/* "fill" for "fill<int>", "ns::fill" and "_ZN2ns4fillEPf"; a known part of "fill_..."; NULL for NULL. */
const char *kernel_word(const char *name);
