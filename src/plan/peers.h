/* A device source's peers: the other sources of its program that declare what it defines, or copy to the device. They
 * are scanned, and nothing of them is compiled. Text chooses them, so that most sources are never parsed for this. */
#pragma once

#include "plan/names.h"
#include "plan/planner.h"

/* It is filled when it is first asked, and stays with its planner. */
Links *links_new(void);
const Names *peers_names(const Planner *planner);

/* Gives the unit of each Target that is a device source its peers, and the plain hosts that hold the types that the
 * user has paired. */
void peers_add(const Planner *planner, const GArray *targets);
/* The sources (Compilation) that peers_add() would read for this one. An edit of any file of theirs affects it. */
GPtrArray *peers_of(const Planner *planner, const Compilation *device);
