/* A header of static assertions, for builds that cannot run kabicheck. */
#pragma once

#include "model/result.h"

void report_asserts(GString *out, const Run *run);
