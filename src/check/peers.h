#pragma once

#include "side/provider.h"

/* Scans the peers that several units have, in parallel. Otherwise every unit would wait for the same one in turn. */
void scan_shared_peers(const GPtrArray *units);
/* Scans the unit's peers, holds the device source against each, and adds the findings with their causes. */
void check_peers(const Check *check);
/* A --pair that paired nothing would be a pass with nothing checked. */
void check_pairs_were_found(Run *run, const GArray *pairs);
