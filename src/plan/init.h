/* --init */
#pragma once

#include "project/project.h"

/* Writes a commented configuration from what the project's text shows, and appends what to tell the user. */
bool init_write(GString *out, const Settings *settings, Project *project, GError **error);
