/* Follows kernels' handles and arguments through a project's host code. It walks each function as if running it, with
 * the set of values that each variable may have, and steps into the project's own functions. What one function leaves
 * in a member or a global for another is taken from the walk before, until that no longer changes. */
#pragma once

#include "model/call.h"
#include "model/fact.h"

/* It points into the flows. */
typedef struct {
    GPtrArray *calls;    /* Call */
    GPtrArray *facts;    /* Fact: of the other APIs */
    GPtrArray *handles;  /* Handle: all that are made, whether or not a call takes them */
    GPtrArray *programs; /* Program: all that were made */
    GPtrArray *wrappers; /* NODE_FUNCTION: those whose callers say what is launched, or with what */
    GPtrArray *lacking;  /* the names of functions and globals that may hold a part of a program, and were not read */
    GPtrArray *kept;  /* the names of the kernels whose handles a runtime made, and that went to no unknown function */
    GPtrArray *flows; /* of the sources */
    bool shares_variable; /* a device variable's address went to a global, a member, or a function that was not read */
} Followed;

typedef struct {
    /* Greater for sources that are likelier to be parts of one program. It is needed where two define one name. */
    unsigned (*nearness)(const HostSource *a, const HostSource *b);
    const GArray *functions; /* RuntimeFunction: the project's own rows for API_KERNELS; or NULL */
    bool has_main;           /* a source that is not followed has the program's `main` */
    /* Whether a string is a shader's name or its text. Uploads are followed only if it is set. */
    bool (*is_shader)(const char *text);
    /* It is asked after each round but the first, and ends the walk if the sources are to be followed again, with more.
     */
    bool (*is_outdated)(const Followed *followed, void *context);
    void *context;
} FollowOptions;

/* `sources` are HostSource. `options` may be NULL. */
Followed follow_calls(const GPtrArray *sources, const FollowOptions *options);
void followed_clear(Followed *followed);
