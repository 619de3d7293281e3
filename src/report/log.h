/* A CI service obeys commands in a job's output. GitHub takes a line that starts with "::" for one, and "##[" anywhere;
 * Azure takes "##vso[". Reports quote users' text, such as a static_assert's message, which must stay text. */
#pragma once

#include "base/base.h"

/* Puts a backslash into each such mark. */
void log_disarm_text(GString *text);
/* The same for a JSON document, whose values stay the same. */
void log_disarm_json(GString *document);
