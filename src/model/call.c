#include "model/call.h"

const char *problem_text(Problem problem)
{
    return problem.detail ? intern_format("%s: %s", problem.reason, problem.detail) : problem.reason;
}

static void recipient_clear(void *recipient)
{
    g_array_unref(((Recipient *)recipient)->arguments);
    g_array_unref(((Recipient *)recipient)->contents);
}

Call *call_new(Location location, const char *function, const char *source)
{
    Call *call = g_new(Call, 1);
    *call = (Call){location, function, source, .recipients = g_array_new(false, false, sizeof(Recipient))};
    g_array_set_clear_func(call->recipients, recipient_clear);
    return call;
}

void call_free(Call *call)
{
    g_array_unref(call->recipients);
    g_free(call);
}

Recipient *call_add_recipient(Call *call, CallKind kind, const char *side)
{
    Recipient recipient = {.kind = kind,
                           .side = side,
                           .arguments = g_array_new(false, false, sizeof(Argument)),
                           .contents = g_array_new(false, false, sizeof(Argument))};
    g_array_append_val(call->recipients, recipient);
    return &g_array_index(call->recipients, Recipient, call->recipients->len - 1);
}

bool call_has_kernel(const Call *call)
{
    FOR_EACH_VALUE (const Recipient, recipient, call->recipients)
        if (recipient->handle && recipient->handle->definitions->len)
            return true;
    return false;
}
