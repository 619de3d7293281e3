#pragma once

#include "check/peer_scans.h"
#include "side/provider.h"

/* Holds the device source against each of the unit's peers, and adds the findings with their causes. */
void check_peers(const Check *check, PeerScans *scans);
/* A --pair that paired nothing would be a pass with nothing checked. */
void check_pairs_were_found(Run *run, const GArray *pairs);
