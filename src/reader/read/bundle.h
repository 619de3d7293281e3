/* clang's offload bundles: a .hipfb or .co file, or an object's section with one for each translation unit. */
#pragma once

#include "reader/read/llvm.h"

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"

bool bundle_matches(GBytes *bytes);
/* Adds each entry. A compressed bundle is added as the bundle that it unpacks to. */
bool bundle_split(GBytes *bytes, GArray *parts, GError **error);
