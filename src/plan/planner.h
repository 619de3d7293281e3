/* What the parts of the planner share. */
#pragma once

#include "link/programs.h"
#include "plan/plan.h"

typedef struct Changes Changes;
typedef struct PlannedCalls PlannedCalls;
typedef struct Links Links;

struct Planner {
    const Settings *settings;
    Project *project; /* NULL if files are checked by themselves */
    Plan *plan;
    const Programs *programs; /* NULL with no project */
    GHashTable *shared;       /* the set of files that any device source may read */
    Changes *changes;         /* NULL unless the run is narrowed to what an edit reaches */
    PlannedCalls *calls;      /* NULL until a source may hold one */
    Links *links;             /* which sources are peers of which */
    /* What has been worked out once, and is asked for again: */
    GHashTable *includers, *goals;
};

/* A unit with no views yet, and with what the user and the configuration ask for this file. */
Unit *planner_new_unit(const Planner *planner, const char *file, const char *reason);
/* Takes the view, and gives it or the equal one that the plan has already. */
const View *planner_share_view(const Planner *planner, View *view);
/* The headers as a set. It is the same table each time, so that their includers are found again. */
GHashTable *planner_header_set(const Planner *planner, const GPtrArray *headers);
