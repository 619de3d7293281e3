/* Does each piece of work once: within a run, and across runs for as long as its evidence holds. */
#pragma once

#include "base/json.h"

/* Gives the result, or NULL. It sets `*evidence` if the result may be kept for later runs. */
typedef GBytes *(*CacheWork)(void *context, json_t **dependencies, GError **error);

/* `parts` describe the work. A second thread that asks for the same waits for the first. The result is followed by
 * a zero byte. */
GBytes *cache_get(const GPtrArray *parts, CacheWork work, void *context, GError **error);
