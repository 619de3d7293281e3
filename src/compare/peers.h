/* Holds a device source against one of its peers: another source that declares what it defines, or copies to it. */
#pragma once

#include "model/exchange.h"
#include "model/result.h"
#include "model/selection.h"

typedef struct {
    /* Has two sides, which are named for their sources: the peer with its model, then the device source without one.
     * The findings are made here. */
    FileResult *between;
    const Model *own;        /* the device source's host pass, or NULL */
    const GPtrArray *names;  /* the names that the peer may take from this device source */
    const GPtrArray *rivals; /* Model: sources as near as the device source that define some of those names too */
    bool is_nearest;         /* the peer's copies that need no device source are reported here */
} PeerModels;

enum { SIDE_OF_PEER, SIDE_OF_DEVICE_SOURCE };

/* Both list their crossings in `file`, the device source's result. */
/* declarations.c */
void compare_declarations(FileResult *file, const PeerModels *peer, const Selection *selection);
/* copy_findings.c */
void compare_peer_copies(FileResult *file, const PeerModels *peer, const Selection *selection);
/* If it does not, a peer's upload of a struct of one of those names has nothing to be held against. */
bool device_reads_struct_named(FileResult *file, const GPtrArray *names);
