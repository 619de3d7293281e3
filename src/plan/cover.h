/* Chooses as few sources as show some headers in each way that any of them sees those. */
#pragma once

#include "plan/includer.h"

typedef struct {
    Includer *includer;
    GHashTable *headers; /* the set for which it counts; the cover takes it */
    unsigned nearness;
    bool tied;              /* its own types and launches are of interest too */
    const TextTry *attempt; /* set by covers_settle() */
} Candidate;

typedef struct {
    const char *goal;   /* a header that each chosen source must read, or NULL */
    const View *device; /* the view whose headers these may be, or NULL if they are known to be of interest */
    const Reach *reach; /* that of the device's source */
    GArray *candidates; /* Candidate */
    GArray *remarks;    /* Warning: the sources that could not be offered */

    /* Set by covers_settle(): */
    GPtrArray
        *chosen; /* Candidate. With no goal, one that does not compile is among them if no other reads its headers. */
    GArray *warnings; /* Warning: the ways of seeing a header that are left out */
} Cover;

Cover *cover_new(const char *goal);
void cover_free(Cover *cover);

/* Preprocesses the candidates, and scans those that are chosen to see that they compile, several at a time. */
void covers_settle(const Planner *planner, const GPtrArray *covers);
/* One round of choosing, from what is known so far. Adds the attempts that are yet to be tried to the list. */
void cover_choose(Cover *cover, GPtrArray *untried);
