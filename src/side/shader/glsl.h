/* GLSL becomes SPIR-V first, so both kinds of shader are read in one way. */
#pragma once

#include "side/view.h"

/* Gives the result's model the shader's blocks. The error is the compiler's first, if not even its declarations
 * compile; the result may then have advice. */
bool glsl_read(const View *view, SideResult *result, GError **error);
