#include "model/call.h"

const char *problem_text(Problem problem)
{
    return problem.detail ? intern_format("%s: %s", problem.reason, problem.detail) : problem.reason;
}

static void attempt_clear(void *attempt)
{
    g_array_unref(((Attempt *)attempt)->arguments);
    g_array_unref(((Attempt *)attempt)->contents);
}

Call *call_new(Location location, const char *function, const char *source)
{
    Call *call = g_new(Call, 1);
    *call = (Call){location, function, source, .attempts = g_array_new(false, false, sizeof(Attempt))};
    g_array_set_clear_func(call->attempts, attempt_clear);
    return call;
}

void call_free(Call *call)
{
    g_array_unref(call->attempts);
    g_free(call);
}

Attempt *call_add_attempt(Call *call, CallKind kind, const char *side)
{
    Attempt attempt = {.kind = kind,
                       .side = side,
                       .arguments = g_array_new(false, false, sizeof(Argument)),
                       .contents = g_array_new(false, false, sizeof(Argument))};
    g_array_append_val(call->attempts, attempt);
    return &g_array_index(call->attempts, Attempt, call->attempts->len - 1);
}

bool call_has_kernel(const Call *call)
{
    FOR_EACH_VALUE (const Attempt, attempt, call->attempts)
        if (attempt->handle && attempt->handle->definitions->len)
            return true;
    return false;
}
