/* Whose a finding is. A project's units see more than what its hosts and devices share. */
#pragma once

#include "model/result.h"

/* Leaves out the types of files that only a host reads. Makes a warning of a difference in a type that nothing of the
 * project carries, if it lies in one of the `borrowed` folders or the sides only share its name. A name
 * is enough if the user has `paired` a host file with a device file. */
void ownership_weigh(FileResult *file, const GPtrArray *borrowed, bool paired);
