/* Reads what a source does with kernels' handles and arguments, or which kernels it has. No compiler but libclang runs.
 */
#pragma once

#include "model/flow.h"
#include "side/view.h"

typedef struct {
    Flow *flow;         /* NULL if the side could not read the view at all */
    const char *errors; /* why, or the first errors in the source; or NULL */
    const char *text;   /* what was parsed: the view's own text stands at its end */
} FlowScan;

/* Without bodies, it has only kernels and device variables. */
FlowScan view_scan_flow(const View *view, bool bodies);
