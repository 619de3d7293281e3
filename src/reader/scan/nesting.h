/* A compiler takes minutes over the debug information of a type that is nested thousands deep, and parses it at once.
 * So the limit is held here, before any compile. */
#pragma once

#include "base/base.h"
#include "reader/scan/libclang.h"

/* Fails if a type outside the system's headers is past NESTING_LIMIT. */
bool scan_nesting(CXTranslationUnit unit, GError **error);
