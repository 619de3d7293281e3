#include "kabicheck_enter.h"
#include_next <pmmintrin.h>
#include "kabicheck_leave.h"
