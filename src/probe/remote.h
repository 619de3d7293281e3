/* Calls the runner, here or through the user's command. */
#pragma once

#include "base/json.h"

/* The answer to each program, in their order. `via` holds the words that come before "kabicheck-probe", or is NULL. */
json_t *remote_run(const GPtrArray *via, json_t *programs, GError **error);
