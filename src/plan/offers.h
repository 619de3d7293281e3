/* Which sources are offered to a cover: all whose text may include its headers. */
#pragma once

#include "plan/cover.h"
#include "plan/target.h"

/* The host sources that may share one of these headers with the target, which is a device source, or are tied to it. */
Cover *offer_hosts(const Planner *planner, const Target *target, GHashTable *headers);
/* The host sources of the device source's program that may include the header. */
Cover *offer_header_hosts(const Planner *planner, const char *header, const Compilation *device);
/* The device sources that may include the header. */
Cover *offer_header_devices(const Planner *planner, const char *header);

/* The host sources (Compilation) that are read whole beside the device source. */
GPtrArray *hosts_tied_to(const Planner *planner, const Compilation *device);
