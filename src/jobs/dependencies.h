/* What a cached result rests on: the files that were read, and the absence of any that would be read instead. */
#pragma once

#include "base/json.h"

typedef struct {
    const GPtrArray *own;     /* files that are known by their content */
    const GPtrArray *system;  /* files that are known by their stamp */
    const GPtrArray *folders; /* where includes are looked for */
    int64_t started;          /* g_get_real_time() before anything was read */
} Inputs;

/* NULL if something changed while it was being read. */
json_t *dependencies_collect(const Inputs *inputs);
bool dependencies_hold(const json_t *dependencies);
