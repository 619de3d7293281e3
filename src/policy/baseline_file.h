/* A baseline as it is stored: a line with the format's version, then one JSON object a line.
 *
 *     {"kabicheck_baseline": 2}
 *
 *     {"file": "ray.h", "type": "Ray", "rule": "size", "severity": "error", "values": "8, 16", "digest": "5f1c09aa"}
 *
 * No line depends on another, so that any merge of two baselines is one too. Version 1 has no "severity", "function" or
 * "count", and a merge may put its lines beside newer ones. */
#pragma once

#include "base/json.h"

/* Strings are interned, valid UTF-8, and "" where they do not apply. */
typedef struct {
    const char *file; /* from the baseline's folder; "" for a system header */
    const char *type, *member, *rule;
    const char *severity; /* "" in an entry of version 1 */
    const char *function; /* in which the finding stands */
    int count;            /* of the findings that it stands for, which differ only in their lines */
    const char *values;   /* "8, 16", for people */
    const char *digest;   /* words joined by '-': one for each way in which a pair of sides differs */
} Known;

/* Adds the entries to an array of Known, each once. The error is the rest of a sentence about the file. */
bool baseline_parse(const char *text, size_t length, GArray *entries, GError **error);
/* Sorted. Equal entries become one, with the sum of their counts. */
GString *baseline_format(const GArray *entries);
