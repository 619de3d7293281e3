/* The step that confirms declared layouts in the compiler's code and on a device. */
#pragma once

#include "settings/settings.h"
#include "side/provider.h"

typedef struct Prober Prober;

/* To launch, it asks for the devices and aims the units' sides at them. */
Prober *prober_new(const Settings *settings, const GPtrArray *units);
/* Adds to a compared file what the code and the device show. Several files may be probed at a time. */
void prober_check(Prober *prober, const Check *check);
/* Saves the bundle, adds what went wrong to the run, and frees the prober. */
void prober_finish(Prober *prober, Run *run);
