/* A provider turns views into models. Each kind of side names its own, and nothing later changes a model. */
#pragma once

#include "plan/unit.h"

/* The work on one unit. The Nth side of the result is that of the unit's Nth view. */
typedef struct {
    const Unit *unit;
    FileResult *file;
    GPtrArray *readings; /* what the provider of C and C++ keeps for the probe and for causes; NULL until it has run */
    GArray *uploads;     /* Upload: what the hosts of shaders were seen to send them; or NULL */
} Check;

struct Provider {
    /* Gives each of the unit's sides that is this provider's a model, or a status and a reason. It is called once for a
     * unit, since one side's names decide what another is asked. Several units are laid out at a time. */
    void (*lay_out)(Check *check);
    /* The output of that side's preprocessor, with line markers and #defines; or NULL. The function may be NULL. */
    GBytes *(*preprocess)(const Check *check, unsigned side);
};

extern const Provider c_provider;
