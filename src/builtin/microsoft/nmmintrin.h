#include "kabicheck_enter.h"
#include_next <nmmintrin.h>
#include "kabicheck_leave.h"
