#pragma once

#include "side/provider.h"

/* Scans the peers that several units have, once and in parallel. Gives the table of those scans. */
GHashTable *scan_shared_peers(const GPtrArray *units);
/* Scans the unit's other peers, holds the device source against each, and adds the findings with their causes. */
void check_peers(const Check *check, GHashTable *shared);
/* A --pair that paired nothing would be a pass with nothing checked. */
void check_pairs_were_found(Run *run, const GArray *pairs);
