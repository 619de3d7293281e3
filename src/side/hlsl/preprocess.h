/* HLSL's preprocessor is C's, so clang does that part. */
#pragma once

#include "side/side.h"
#include "side/windows_includes.h"

WindowsIncludes hlsl_includes(const char *path, const Side *side);
/* With line markers. `text` stands in the place of the first file, unless it is NULL. The side is located. */
GBytes *hlsl_preprocess(const Side *side, const WindowsIncludes *includes, const char *text, GError **error);
