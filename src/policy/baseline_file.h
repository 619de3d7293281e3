/* A baseline as it is stored: a line with the format's version, then one JSON object a line.
 *
 *     {"kabicheck_baseline": 1}
 *
 *     {"file": "params.h", "type": "Ray", "member": "t", "rule": "offset", "values": "8, 16", "digest": "5f1c09aa"}
 *
 * No line depends on another, so that any merge of two baselines is one too. */
#pragma once

#include "base/json.h"

/* Strings are interned, valid UTF-8, and "" where they do not apply. */
typedef struct {
    const char *file; /* from the baseline's folder; "" for a system header */
    const char *type, *member, *rule;
    const char *values; /* "8, 16", for people */
    const char *digest; /* words joined by '-': one for each way in which a pair of sides differs */
} Known;

/* Adds the entries to an array of Known. The error is the rest of a sentence about the file. */
bool baseline_parse(const char *text, size_t length, GArray *entries, GError **error);
/* Sorted, with each entry once. */
GString *baseline_format(const GArray *entries);
