/* The crossings of a run, for --show and for the summary. */
#pragma once

#include "model/result.h"
#include "report/writer.h"

/* A line for each, in the order of their places. */
void write_crossings(Writer *writer, const Run *run);
/* How many calls that set one argument were compared, and found right. */
unsigned count_matching_arguments(const Run *run);
