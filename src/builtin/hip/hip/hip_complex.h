/* HIP's complex numbers. */
#ifndef HIP_INCLUDE_HIP_HIP_COMPLEX_H
#define HIP_INCLUDE_HIP_HIP_COMPLEX_H

#include "../../common/complex.h"
#include "hip_vector_types.h"

KABICHECK_COMPLEX(hip)

#endif
