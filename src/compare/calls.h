/* Gives a verdict on each call that passes arguments to a kernel. */
#pragma once

#include "compare/arguments.h"
#include "model/selection.h"

/* Adds a crossing for each call (Call), and findings for those that are wrong or were not followed. It comes before the
 * file's own comparison. */
void compare_calls(FileResult *file, const GPtrArray *calls, const Selection *selection);
/* After that: a kernel that a call was compared with has been checked. */
void calls_settle_kernels(FileResult *file);

/* The finding for a fault, which several sides may share. */
Finding *report_argument_fault(FileResult *file, const Judgement *judgement, const ArgumentFault *fault, Location call);
