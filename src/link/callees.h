/* Finds the kernel that a handle names: in the string or the file that its program is made from, or else in the nearest
 * device sources that have the name. */
#pragma once

#include "model/call.h"
#include "plan/planner.h"

/* A file, and how its sides are made. */
typedef struct {
    const char *file;
    const Compilation *compilation; /* NULL if it is checked by itself */
    const char *checked_file;       /* whose settings hold */
    GPtrArray *names;               /* of its sides */
} Readable;

/* They stay for the run. */
Readable *readable_of_source(const Planner *planner, const Compilation *source);
Readable *readable_of_file(const Planner *planner, const char *file, const char *checked_file, const char *device_file);
Side *readable_side(const Planner *planner, const Readable *readable, const char *name);

typedef struct Callees Callees;

/* `hosts` and `devices` hold Readable. */
Callees *callees_new(Planner *planner, const GPtrArray *hosts, const GPtrArray *devices, const GPtrArray *programs);
void callees_free(Callees *callees);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Callees, callees_free)

/* The device sources that likeliest have the kernel, by their text. */
GPtrArray *callees_files(Callees *callees, const Handle *handle);
/* Gives each handle its definitions, or its problem. This scans those sources. */
void callees_define(Callees *callees, const GPtrArray *handles);

/* The -D, -U and -cl-std flags among a program's options, as far as they are constant. */
GPtrArray *options_definitions(const char *options);
