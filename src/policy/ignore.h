/* Comments that accept a finding in the source:  // kabicheck: ignore offset, size -- never sent to the device */
#pragma once

#include "model/result.h"

/* Suppresses what the comments accept. A comment that stands at a finding and cannot be used gets a note. */
void ignore_comments_apply(Run *run);
