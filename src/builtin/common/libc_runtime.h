/* The further C library headers that a GPU program sees without including them. */
#pragma once

#include "libc.h"

#ifdef KABICHECK_HAS_LIBC
#include <assert.h>
#include <math.h>
#include <stdio.h>
#endif
