/* AMD's launches with events. */
#ifndef HIP_INCLUDE_HIP_HIP_EXT_H
#define HIP_INCLUDE_HIP_HIP_EXT_H

#include "hip_runtime.h"

#define KABICHECK_EXT_LAUNCH                                                                                   \
    hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, size_t, hipStream_t, void **, void **, \
        hipEvent_t __start KABICHECK_DEFAULT(0), hipEvent_t __stop KABICHECK_DEFAULT(0)

KABICHECK_CALL(ExtModuleLaunchKernel, KABICHECK_EXT_LAUNCH, unsigned __flags KABICHECK_DEFAULT(0));
KABICHECK_CALL(HccModuleLaunchKernel, KABICHECK_EXT_LAUNCH);

#endif
