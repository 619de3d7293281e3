/* Finds the parts of a project that a KERNEL=STRUCT pair is about. */
#pragma once

#include "project/project.h"

/* False only if other device sources have a kernel of that name, and this one has not. */
bool named_buffer_concerns(const Project *project, const Compilation *device, const char *kernel);
/* The first host source that declares the struct or includes its header, or NULL. Sets the file that declares it. */
const Compilation *named_buffer_find(const Project *project, const char *buffer, const char **file);
