/* Compiles a source with NVRTC or hipRTC, which mirror one another call for call. */
#pragma once

#include "base/base.h"

/* `api` is "nvrtc" or "hiprtc". Gives PTX or a code object. If the source does not compile, the error is the log. */
GBytes *run_time_compile(const char *api, const char *library, const char *name, const char *source,
                         const char *const *options, GError **error);
