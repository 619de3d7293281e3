/* Comments that accept a finding in the source:  // kabicheck: ignore offset, size -- never sent to the device */
#pragma once

#include "model/result.h"

bool ignore_comment_accepts(const Finding *finding);
/* Notes each comment that starts like one of ours and cannot be understood, in all the files that the run has read. */
void ignore_comments_add_notes(Run *run);
