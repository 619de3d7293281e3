/* What the user asked to have compared. */
#pragma once

#include "model/layout.h"

/* --launch KERNEL=STRUCT */
typedef struct {
    const char *kernel;
    const char *buffer;
} LaunchPair;

/* --pair HOST=DEVICE */
typedef struct {
    const char *host;
    const char *device;
} TypePair;

typedef struct {
    GPtrArray *types; /* globs; none means all */
    GPtrArray *ignored_types;
    GArray *launches; /* LaunchPair */
    GArray *pairs;    /* TypePair */
} Selection;

Selection selection_new(void);
void selection_extend(Selection *selection, const Selection *more);
void selection_clear(Selection *selection);
/* Whether --type and --ignore-type let a crossing be reported: that of this function or variable, and of this type.
 * Either may be NULL. */
bool selection_takes(const Selection *selection, const char *name, const Type *type);
