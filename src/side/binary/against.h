/* --against: reads binaries, folders of them and saved reports, and holds each against the checked source. */
#pragma once

#include "model/result.h"

/* What cannot be read becomes an error of the run. `partial` is as for compare_snapshots(). */
void check_against(Run *run, const GPtrArray *paths, bool partial);
