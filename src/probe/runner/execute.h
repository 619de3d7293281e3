/* Runs one program of a bundle in this process, and compares what the device shows with what the program expects. */
#pragma once

#include "base/json.h"

/* The program has been checked. Whatever goes wrong is in the answer. A kernel's fault spoils the process for all later
 * launches, so the answer's types end with the first whose launch failed. Its status does not yet reflect them. */
json_t *execute_program(const json_t *program);
