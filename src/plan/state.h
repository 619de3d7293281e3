/* The state of the text that a device source's check rests on: its own files, and what its host sources read before the
 * shared headers. Two states tell what kind of edit lies between them. */
#pragma once

#include "plan/planner.h"

/* One of the files that the device source reaches. It is stored as it is. */
typedef struct {
    uint64_t path;
    uint64_t members, templates; /* as in its Meaning */
    /* Stand for the layouts that the GPU compiler gave its types and its template instances. Sources that agreed in
     * these before a plain edit of the file's structs agree after it. */
    uint64_t layouts, instances;
} FileState;

typedef struct {
    /* All that is no plain struct of the device's files, with the settings. A struct is plain if its members are of
     * types that mean the same to every source. */
    uint64_t frame;
    GArray *files;     /* FileState, in the order of the source's reach */
    GHashTable *hosts; /* a set: the files of the host sources that were its views */
} State;

/* With no layouts and no hosts yet. */
State *state_of(const Planner *planner, const Compilation *device);
void state_free(State *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(State, state_free)
void state_set_layouts(State *state, const FileResult *result);

/* The state in which the source last passed with these settings, or NULL. */
State *state_load(const Planner *planner, const Compilation *device);
void state_save(const Planner *planner, const Compilation *device, const State *state);

/* The parts that the state of the calls has too. */

/* A key of the store that changes with all that decides which findings there are, and which of them fail a run. */
const char *state_key(const Planner *planner, const char *subject);
/* The source's sides, with all their flags. */
uint64_t state_hash_sides(const Planner *planner, const Compilation *source);
/* What the file's __has_include may ask for, by a name of its own or through a macro, and whether it is there. */
uint64_t state_hash_asked(const Compilation *source, const char *path);
/* The file without its comments and its device functions' bodies. */
uint64_t state_hash_meaning(const Planner *planner, const char *path);
