/* Gives each program of a bundle a process of its own, so that a driver's crash or hang is one failed program. */
#pragma once

#include "model/result.h"

/* The option with which this program calls itself, with a bundle of one program. */
#define CHILD_OPTION "--in-this-process"

/* The answers, in the order of the programs. */
json_t *supervise_programs(const json_t *programs, Verdict *verdict);
