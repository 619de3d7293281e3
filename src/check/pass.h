/* The stages of a check, in their order. */
#pragma once

#include "check/check.h"
#include "harness/harness.h"

/* survey.c */
/* Finds the side's compiler, and scans the file. */
void pass_survey(Pass *pass, const Check *check);
/* Scans again, with function bodies. */
void pass_scan_bodies(Pass *pass, const Check *check);
/* Includes this header, or none, before the user's file. */
bool pass_set_help(Pass *pass, const char *help, GError **error);
/* A header that might mend these errors, or NULL. */
const char *pass_help_for(const Pass *pass, const char *errors);

/* precompile.c */
/* Scans from a precompiled header if the file is being edited and has one to gain from. NULL otherwise. */
Inventory *pass_scan_precompiled(Pass *pass, const ScanJob *job);

/* entries.c */
/* Gives each side the names that any scan found. */
void entries_from_scans(Check *check);
/* Adds what only the compiled harnesses show. A pass that has gained an entry loses its artifact. */
void entries_from_artifacts(Check *check);

/* measure.c */
/* Compiles the pass's entries and reads the result, unless it has an artifact. */
void pass_measure(Pass *pass, const Check *check);

/* assemble.c */
bool pass_has_unscanned_kernels(const Pass *pass);
/* Makes the result's model from the scan and the artifact. */
void pass_assemble(Pass *pass, const Check *check);

/* failure.c */
void pass_fail(Pass *pass, const char *reason);
/* `errors` are the compiler's. */
void pass_refused(Pass *pass, const char *errors);

/* skips.c */
/* Each skips the default sides that do not apply, as far as that can be told by then. */
void skip_by_text(Check *check);
void skip_by_scans(Check *check);
void skip_by_failures(Check *check);
