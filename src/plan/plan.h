/* The plan: what is to be compiled and compared, as plain data. Making it may run a preprocessor or a scan. It
 * compares nothing itself. */
#pragma once

#include "plan/unit.h"
#include "project/project.h"
#include "settings/settings.h"

typedef struct Planner Planner;

/* It stays for the run. */
typedef struct Plan {
    GPtrArray *units;        /* Unit, in the order of the report */
    GHashTable *views;       /* owns them; units that need the same view share it */
    const char *root;        /* of the project */
    GPtrArray *borrowed;     /* folders of other people's code: submodules, and what a build fetched */
    GPtrArray *notes;        /* messages: what the user should know of the run as a whole */
    GPtrArray *errors;       /* messages: what was asked for and cannot be checked */
    GArray *census;          /* CensusEntry; NULL if the user named the files */
    unsigned other_files;    /* of a project: those that are not GPU code */
    bool partial;            /* --changed or --shard: only a part of the project is checked */
    bool stops_at_mismatch;  /* a hook's user waits, and will come back after the first */
    struct Plan *first_look; /* see plan/first_look.h; or NULL */
    unsigned unplanned;      /* the files that this plan leaves out, as it is only that look */
    Planner *planner;        /* what made it, and owns what the units point to */
} Plan;

/* Whether the run needs to know the project, or checks its files by themselves. */
bool plan_needs_project(const Settings *settings);
/* Whether a check of the plan finds a mismatch. */
typedef bool (*PlanTrial)(const Settings *settings, const Plan *plan);

/* `project` is NULL if it is not needed. A hook's plan ends with its first look, if that `fails`. */
bool plan_make(Plan *plan, const Settings *settings, Project *project, PlanTrial fails, GError **error);
