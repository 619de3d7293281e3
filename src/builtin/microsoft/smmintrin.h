#include "kabicheck_enter.h"
#include_next <smmintrin.h>
#include "kabicheck_leave.h"
