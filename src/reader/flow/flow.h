/* The facts of one source that launches are followed by. */
#pragma once

#include "model/flow.h"
#include "reader/scan/scanner.h"

/* Gives the nodes as a line. Their types are added to the scanner's model. */
char *scan_flow(Scanner *scanner);
