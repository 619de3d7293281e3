#include "kabicheck_enter.h"
#include_next <mmintrin.h>
#include "kabicheck_leave.h"
