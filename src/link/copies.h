/* A copy with a device variable is tied to that variable as a launch is to its kernel. */
#pragma once

#include "follow/follow.h"

/* Adds a Call of the kind CALL_COPY for each place that has such copies. */
void copies_add_calls(const Followed *followed);
/* Whether the address of a device variable is shared with other code, or is taken and nothing is seen to be copied
 * there. A copy may then stand in a source that names no variable, and so was not read. */
bool copies_are_lacking(const Followed *followed);
