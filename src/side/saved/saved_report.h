/* Reads a JSON report back, as a snapshot for each side of each of its files. */
#pragma once

#include "compare/stale.h"

/* Other JSON adds nothing, and is no error. The error does not name the file. */
bool saved_report_parse(const char *text, size_t length, const char *name, GPtrArray *snapshots, GError **error);
