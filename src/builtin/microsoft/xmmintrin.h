#include "kabicheck_enter.h"
#include_next <xmmintrin.h>
#include "kabicheck_leave.h"
