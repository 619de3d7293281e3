/* A finding as a baseline records it: with nothing that depends on the machine, the checkout or the lines. */
#pragma once

#include "model/result.h"
#include "policy/baseline_file.h"
#include "text/enclosures.h"

/* `folder` is the baseline's own, absolute. */
Known known_of(const char *folder, Enclosures *enclosures, const Finding *finding);
/* Entries with one identity are of the same finding, whatever their numbers. */
const char *known_identity(const Known *known);
/* "[offset] of 'Ray::t' in ray.h" */
const char *known_describe(const Known *known);

/* The code of the finding's line, without spaces. */
const char *known_code(const Finding *finding);

/* The `file` and the `type` of an entry. */
const char *known_file(const char *folder, const char *path);
const char *known_type(const char *name);
