#include "kabicheck_enter.h"
#include_next <immintrin.h>
#include "kabicheck_leave.h"
