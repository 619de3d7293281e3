#include "kabicheck_enter.h"
#include_next <tmmintrin.h>
#include "kabicheck_leave.h"
