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
        Attempt *attempt = call_add_attempt(call, CALL_COPY, fact->source->side);
        attempt->copy = copy;
        attempt->problem.reason = fact->problem;
        attempt->handle = copy && copy->variable->name ? copy->variable : NULL;
    }
}
