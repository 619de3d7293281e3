/* The elements that a kernel reads from a buffer, against the host memory that fills or reads it. */
#pragma once

#include "compare/arguments.h"

/* Whether what the parameter points to is a crossing: it is a struct, or the host's elements are known. */
bool buffer_crosses(const Recipient *recipient, const Definition *definition, int64_t index);
Judgement buffer_judge(const Call *call, const Recipient *recipient, const Definition *definition, int64_t index);
