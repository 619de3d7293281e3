#include "link/copies.h"

void copies_add_calls(const Followed *followed)
{
    g_autoptr(GHashTable) by_place = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Fact, fact, followed->facts) {
        const Copy *copy = fact->data;
        if (fact->api != API_COPIES || (copy && !copy->variable))
            continue;
        void *place = (void *)intern_format("%s:%u:%u %s", fact->location.file, fact->location.line,
                                            fact->location.column, fact->source->file);
        Call *call = g_hash_table_lookup(by_place, place);
        if (!call) {
            call = call_new(fact->location, fact->function, fact->source->file);
            call->flow = fact->source->flow;
            g_hash_table_insert(by_place, place, call);
            g_ptr_array_add(followed->calls, call);
        }
        Recipient *recipient = call_add_recipient(call, CALL_COPY, fact->source->side);
        recipient->copy = copy;
        recipient->problem.reason = fact->problem;
        recipient->handle = copy && copy->variable->name ? copy->variable : NULL;
    }
}

bool copies_are_lacking(const Followed *followed)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Fact, fact, followed->facts)
        if (fact->api == API_COPIES && fact->data)
            g_hash_table_add(used, ((const Copy *)fact->data)->variable);
    FOR_EACH (const Call, call, followed->calls)
        FOR_EACH_VALUE (const Recipient, recipient, call->recipients)
            g_hash_table_add(used, recipient->handle);
    FOR_EACH (const Handle, handle, followed->handles)
        if (handle->is_variable && handle->name && !g_hash_table_contains(used, handle))
            return true;
    return followed->shares_variable;
}
