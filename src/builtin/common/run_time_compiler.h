/* NVRTC and hipRTC, which differ in their prefixes: KABICHECK_RTC(name) and KABICHECK_RTC_CONSTANT(name). */
#include <stddef.h>

#include "support.h"

typedef enum KABICHECK_RTC(Result) { KABICHECK_RTC_CONSTANT(SUCCESS), KABICHECK_RTC_CONSTANT(ERROR_COMPILATION) = 6 } KABICHECK_RTC(Result);

#define KABICHECK_RTC_CALL(name, ...) KABICHECK_C KABICHECK_RTC(Result) KABICHECK_RTC(name)(__VA_ARGS__)

KABICHECK_C const char *KABICHECK_RTC(GetErrorString)(KABICHECK_RTC(Result));
KABICHECK_RTC_CALL(Version, int *, int *);
KABICHECK_RTC_CALL(CreateProgram, KABICHECK_RTC(Program) *, const char *, const char *, int, const char *const *,
    const char *const *);
KABICHECK_RTC_CALL(DestroyProgram, KABICHECK_RTC(Program) *);
KABICHECK_RTC_CALL(CompileProgram, KABICHECK_RTC(Program), int, const char *const *);
KABICHECK_RTC_CALL(AddNameExpression, KABICHECK_RTC(Program), const char *);
KABICHECK_RTC_CALL(GetLoweredName, KABICHECK_RTC(Program), const char *, const char **);
KABICHECK_RTC_CALL(GetProgramLogSize, KABICHECK_RTC(Program), size_t *);
KABICHECK_RTC_CALL(GetProgramLog, KABICHECK_RTC(Program), char *);
