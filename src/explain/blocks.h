/* Why a host's struct is not what a shader reads, and what mends it. */
#pragma once

#include "model/block.h"
#include "model/result.h"

/* Gives a cause to each finding about a block. */
void explain_blocks(FileResult *file);

/* block_mend.c: adds the help and the edits, if alignment and padding on the host are all that it takes */
void block_propose_mend(Cause *cause, const Finding *finding);
