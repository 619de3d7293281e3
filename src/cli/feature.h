/* A feature is a table of options and what they add to a run. main.c calls each hook of each feature in turn. */
#pragma once

#include "check/check.h"
#include "cli/options.h"

typedef struct {
    GPtrArray *files; /* as typed */
    GPtrArray *flags; /* the compiler flags for every side, as flags_add() leaves them */
    GPtrArray *units; /* Unit */
    GArray *steps;    /* Step */
    Run *run;
    /* If a feature sets this, it is all that standard output gets, and the text report goes to standard error. */
    GString *product;
    bool partial;  /* --changed or --shard: only a part of the project is checked */
    bool answered; /* the product is the whole answer, as for --list-sides: nothing is checked or reported */
} Plan;

/* Any hook may be NULL. An error from `prepare` is bad usage, and ends the run with no report. What else goes wrong
 * belongs in the run's errors. */
typedef struct {
    const char *title; /* in the help */
    const Option *options;
    bool (*prepare)(Plan *plan, GError **error);
    void (*finish)(Plan *plan); /* after the units are checked, before the report */
} Feature;

extern const Feature sides_feature, project_feature, probe_feature, gate_feature, fix_feature, rules_feature;
