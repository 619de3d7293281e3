/* A bystander is a device source that includes an edited header, and has none of the names whose meaning the edit may
 * change. Only the header's own types and kernels can come to differ in it. So the hook leaves it out if it checks
 * another source that sees the header alike, and shares it with the same hosts. */
#pragma once

#include "plan/named_edits.h"

/* Removes such targets (Target). `bystanders` is a set of sources (Compilation). */
void bystanders_leave_out(const Planner *planner, const NamedEdits *edits, GHashTable *bystanders, GArray *targets);
