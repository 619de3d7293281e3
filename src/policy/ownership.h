/* Whose a finding is, and whether what it is about can cross. A source holds more than its hosts and devices share. */
#pragma once

#include "model/result.h"
#include "plan/unit.h"

/* For a project's unit. Leaves out the types of files that only a host reads. A difference in a type that nothing of
 * the project carries is a warning if it lies in one of the `borrowed` folders, or if a shared header gives the device
 * a stand-in for it. It is no finding at all if the sides only share its name, unless the user has `paired` their
 * files. */
void ownership_weigh(FileResult *file, const GPtrArray *borrowed, bool paired);
/* If the file is a device source, makes a note of each difference in a type that cannot cross. Outside a
 * project, any plain host may include its headers, so only its own types count. */
void ownership_note_device_types(FileResult *file, const Unit *unit);
