#include "policy/suppress.h"

void run_suppress(Run *run, bool (*accepts)(const Finding *finding, void *context), void *context)
{
    size_t count = 0;
    g_autofree Finding **findings = (Finding **)g_ptr_array_steal(run->findings, &count);
    for (size_t i = 0; i < count; i++) {
        if (finding_can_be_suppressed(findings[i]) && accepts(findings[i], context)) {
            finding_free(findings[i]);
            run->suppressed++;
        } else {
            g_ptr_array_add(run->findings, findings[i]);
        }
    }
}
