/* Follows what the sources of one program send to their shaders. */
#pragma once

#include "model/upload.h"

/* `sources` are HostSource. Gives Uploads, each with its place and its source. Their types are those of the flows. */
GArray *follow_uploads(const GPtrArray *sources, bool (*is_shader)(const char *text));
