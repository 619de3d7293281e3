#include "kabicheck_enter.h"
#include_next <intrin.h>
#include "kabicheck_leave.h"
