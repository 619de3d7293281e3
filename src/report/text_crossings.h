/* The crossings of a run, for --show. */
#pragma once

#include "model/result.h"
#include "report/writer.h"

/* A line for each, in the order of their places. */
void write_crossings(Writer *writer, const Run *run);
