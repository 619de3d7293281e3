/* What Visual Studio's project files say of a source. */
#pragma once

#include "project/tree.h"

/* The flags -DNAME=VALUE for the macros that every configuration of the source's project defines, with the values of
 * the first. `projects` are the paths of all .vcxproj files. */
GPtrArray *visual_studio_definitions(const GPtrArray *projects, const char *source);
