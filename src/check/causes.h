/* The step that gives findings their causes. It runs a side's preprocessor only if a cause may lie there. */
#pragma once

#include "side/provider.h"

void check_causes(const Check *check);
