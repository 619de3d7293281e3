/* The facts of one source that launches are followed by. */
#pragma once

#include "model/flow.h"
#include "reader/scan/scanner.h"

/* Gives the nodes as JSON. Their types are added to the scanner's model. */
json_t *scan_flow(Scanner *scanner);
