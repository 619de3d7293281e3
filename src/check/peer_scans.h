/* The scans of the units' peers and their rivals. Each is made once, and the units that ask for it share its model. */
#pragma once

#include "model/result.h"
#include "plan/unit.h"

typedef struct PeerScans PeerScans;

/* Those that several units have, and that are sure to be needed, are made now and in parallel. */
PeerScans *peer_scans_new(const GPtrArray *units);
void peer_scans_free(PeerScans *scans);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PeerScans, peer_scans_free)

/* Does not wait for a thread that is making it. */
void peer_scans_make_unless_busy(PeerScans *scans, const View *view);
/* As view_scan_alone(). */
const char *peer_scans_take(PeerScans *scans, const View *view, SideResult *side);
