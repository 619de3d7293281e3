/* The function in which a line stands, as far as its file's text shows. It tells findings apart, and judges nothing. */
#pragma once

#include "base/text.h"

/* Remembers the files that it was asked about. */
typedef struct Enclosures Enclosures;

Enclosures *enclosures_new(void);
void enclosures_free(Enclosures *enclosures);
/* NULL if the line is in none. A lambda is part of the function around it. */
const char *enclosing_function(Enclosures *enclosures, const char *file, unsigned line);
