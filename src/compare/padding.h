/* A member that is named like padding may stand where the other side has none, unless device code reads it. */
#pragma once

#include "model/result.h"

bool name_may_be_padding(const char *name);
/* Marks as used each such member of the device's types that its sources' text may read. */
void padding_mark_reads(SideResult *device);
