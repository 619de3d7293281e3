/* The end of the text report: how the check was made, and what it came to. */
#pragma once

#include "report/writer.h"

/* Skipped sides, stand-in headers, skipped bodies, probed devices, and the run's own notes. */
void write_side_notes(Writer *writer, const Run *run, bool all);
void write_summary(Writer *writer, const Run *run, unsigned causes);
