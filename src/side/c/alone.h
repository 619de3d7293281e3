/* One view by itself, for a source of which a scan shows all that is needed. */
#pragma once

#include "side/view.h"

/* Fills in the result, and gives it the scan's model unless the side could not run. Gives the errors, or NULL. */
const char *view_scan_alone(const View *view, SideResult *result);
/* The output of its preprocessor, with line markers and #defines; or NULL. */
GBytes *view_preprocessed_text(const View *view);
