/* Runs one program of a bundle in this process, and compares what the device shows with what the program expects. */
#pragma once

#include "base/json.h"

/* The program has been checked. Whatever goes wrong is in the answer. */
json_t *execute_program(const json_t *program);
