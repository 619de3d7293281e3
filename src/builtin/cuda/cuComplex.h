/* CUDA's complex numbers. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include "../common/complex.h"
#include "vector_types.h"

KABICHECK_COMPLEX(cu)

#endif
