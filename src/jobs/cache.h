/* Does each piece of work once: within a run, and across runs for as long as its dependencies hold. */
#pragma once

#include "base/text.h"

/* Gives the result, or NULL. It sets `*dependencies` if the result may be kept for later runs. */
typedef GBytes *(*CacheWork)(void *context, GBytes **dependencies, GError **error);

/* `parts` describe the work. A second thread that asks for the same waits for the first. The result is followed by
 * a zero byte. */
GBytes *cache_get(const GPtrArray *parts, CacheWork work, void *context, GError **error);
/* A key of the store that also changes with kabicheck's own programs. */
const char *cache_key(const GPtrArray *parts);
