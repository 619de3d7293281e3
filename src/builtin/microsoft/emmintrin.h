#include "kabicheck_enter.h"
#include_next <emmintrin.h>
#include "kabicheck_leave.h"
