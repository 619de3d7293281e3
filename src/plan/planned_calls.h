/* What calls.c, host_scans.c and call_units.c share. */
#pragma once

#include "plan/calls.h"
#include "plan/definitions.h"

/* It stays for the run. */
struct PlannedCalls {
    GPtrArray *waiting;      /* Call: those that no unit has yet */
    GHashTable *targets;     /* the files of the device sources that are checked, in any shard */
    GHashTable *definitions; /* a device source -> the flags with which it is built at run time */
    GHashTable *scans;       /* a source, its flags and a side -> HostScan */
    GPtrArray *followed;     /* Followed: owns the calls */
    Builds *builds;
};

/* What is to be checked. */
typedef struct {
    Planner *planner;
    const char *folder;      /* NULL for a file by itself */
    const GPtrArray *edited; /* or NULL */
    GPtrArray *hosts;        /* Readable */
    GPtrArray *devices;
} CallScope;

/* Gives the sources (HostSource) in their Nth reading, or in their last. NULL if none has so many. */
GPtrArray *scan_hosts(const CallScope *scope, unsigned number);
