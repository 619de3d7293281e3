/* Errors inside the bodies of functions, which change no layout. `errors` are a compiler's, as it printed them. */
#pragma once

#include "base/text.h"

/* The places of the errors, a "FILE:LINE:COLUMN" to a line, if each lies in a body. Otherwise NULL. */
const char *bodies_with_errors(const char *errors);
/* Whether the text plainly shows that the line lies inside the body of a function. */
bool bodies_hold(const char *file, unsigned line);
/* For a clang that cannot skip bodies: writes copies of those files into the folder with those bodies emptied, and
 * adds the arguments with which it reads the copies in their place. */
bool bodies_empty(const char *places, const char *folder, GPtrArray *arguments, GError **error);
