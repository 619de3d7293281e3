/* --init */
#pragma once

#include "cli/setup.h"

/* Writes a commented configuration from what the project's text shows. Gives what to tell the user, or NULL. */
GString *init_write(const Setup *setup, const char *path, GError **error);
