/* Calls the runner, here or through the user's command. */
#pragma once

#include "base/json.h"
#include "settings/settings.h"

/* The answer to each program, in their order. */
json_t *remote_run(const Settings *settings, json_t *programs, GError **error);
