#pragma once

#include "side/provider.h"

/* Gives the table in which units share the scans of their peers. Those that are sure to be needed are made now. */
GHashTable *scan_shared_peers(const GPtrArray *units);
/* Scans the unit's other peers, holds the device source against each, and adds the findings with their causes. */
void check_peers(const Check *check, GHashTable *shared);
/* A --pair that paired nothing would be a pass with nothing checked. */
void check_pairs_were_found(Run *run, const GArray *pairs);
