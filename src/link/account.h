/* The verdict is an account of all that crosses, and not the absence of errors in what was reached. Every crossing ends
 * as matched, mismatched, unchecked or accepted. Every gap is both a crossing and a finding, whichever of the two a
 * step has made, so that nothing is left out without failing the run, and nothing fails it that the user cannot accept.
 */
#pragma once

#include "model/result.h"

/* Reports each crossing of the file that nothing has settled and that no finding is about. Policy comes after it. */
void account_report_gaps(FileResult *file);
/* Whether no file of the run has a crossing, a gap or a failure. */
bool account_is_empty(const Run *run);
/* Leaves each crossing of the run in one file's list, with its last word. Accepted findings must still be there. */
void account_close(Run *run);
