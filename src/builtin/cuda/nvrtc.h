/* NVIDIA's run-time compiler. */
#ifndef __NVRTC_H__
#define __NVRTC_H__

typedef struct _nvrtcProgram *nvrtcProgram;

#define KABICHECK_RTC(name) nvrtc##name
#define KABICHECK_RTC_CONSTANT(name) NVRTC_##name
#include "../common/run_time_compiler.h"
#undef KABICHECK_RTC
#undef KABICHECK_RTC_CONSTANT

KABICHECK_C nvrtcResult nvrtcGetPTXSize(nvrtcProgram, size_t *), nvrtcGetPTX(nvrtcProgram, char *),
    nvrtcGetCUBINSize(nvrtcProgram, size_t *), nvrtcGetCUBIN(nvrtcProgram, char *);

#endif
