/* Gives findings their causes, and proposes changes. It states what it can show, and otherwise that it does not know.
 */
#pragma once

#include "model/result.h"
#include "text/preprocessed.h"

/* The output of a side's preprocessor, or NULL. It is asked for only when a cause may lie there. */
typedef const Preprocessed *(*Preprocessor)(unsigned side, void *data);

/* Findings that have a cause keep it, unless they only follow from a type that differs. */
void explain_file(FileResult *file, Preprocessor preprocessor, void *data);
