/* A compiler takes minutes over the debug information of a type that is nested thousands deep, and parses it at once.
 * So the limit is held here, before any compile. */
#pragma once

#include "base/base.h"
#include "reader/scan/libclang.h"

/* Fails if a type outside the system's headers is past NESTING_LIMIT. */
bool scan_nesting(CXTranslationUnit unit, GError **error);
/* libclang itself takes seconds over an array of thousands of dimensions, and runs out of stack in structs that are
 * defined thousands deep. This refuses those before it starts, in a file and in what that includes from beside it. */
bool scan_nesting_in_text(const char *path, GError **error);
