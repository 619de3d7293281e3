/* AMD's run-time compiler. */
#ifndef HIP_INCLUDE_HIP_HIPRTC_H
#define HIP_INCLUDE_HIP_HIPRTC_H

typedef struct _hiprtcProgram *hiprtcProgram;

#define KABICHECK_RTC(name) hiprtc##name
#define KABICHECK_RTC_CONSTANT(name) HIPRTC_##name
#include "../../common/run_time_compiler.h"
#undef KABICHECK_RTC
#undef KABICHECK_RTC_CONSTANT

KABICHECK_C hiprtcResult hiprtcGetCodeSize(hiprtcProgram, size_t *), hiprtcGetCode(hiprtcProgram, char *);

#endif
