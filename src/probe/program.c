#include "probe/program.h"

#include "probe/bundle.h"
#include "probe/fault.h"
#include "probe/protocol.h"

static json_t *numbers_to_json(const ProbedType *probed)
{
    json_t *list = json_array();
    g_autoptr(GArray) numbers = probed_type_numbers(probed);
    FOR_EACH_VALUE (const Number, number, numbers)
        json_array_append_new(list, json_pack("{si ss so* so}", "slot", number->slot, "what", number->what, "member",
                                              number->part ? json_text(number->part->name) : NULL, "declared",
                                              json_number(number->declared)));
    return list;
}

static json_t *send_to_json(const ProbedType *probed)
{
    json_t *members = json_array();
    FOR_EACH_VALUE (const Sample, sample, probed->samples)
        json_array_append_new(members, json_pack("{so si ss ss}", "name", json_text(sample->name), "size", sample->size,
                                                 "by_value", sample->by_value, "in_array", sample->in_array));
    return json_pack("{ss sb so}", "kernel", intern_format(SEND_KERNEL "%u", probed->slot), "by_value",
                     !probed->not_by_value, "members", members);
}

void program_describe(json_t *program, const Collection *collection, const GPtrArray *kernels)
{
    json_t *types = json_array();
    FOR_EACH (const ProbedType, probed, collection->probed_types)
        if (!probed->problem)
            json_array_append_new(types, json_pack("{so si so so*}", "name", json_text(probed->name), "slot",
                                                   probed->slot, "numbers", numbers_to_json(probed), "send",
                                                   probed->samples ? send_to_json(probed) : NULL));
    json_object_set_new(program, "slots", json_number(collection->slots));
    json_object_set_new(program, "kernels", json_texts(kernels));
    json_object_set_new(program, "types", types);
}

static bool add_change(GArray *changes, const ProbedType *probed, const json_t *changed)
{
    FOR_EACH_VALUE (const Sample, sample, probed->samples) {
        g_autoptr(json_t) name = json_text(sample->name);
        if (!json_equal(name, json_object_get(changed, "member")))
            continue;
        ProbeChange change = {probed, sample, json_get_text(json_object_get(changed, "by_value"), "read"),
                              json_get_text(json_object_get(changed, "in_array"), "read"), NULL};
        g_array_append_val(changes, change);
        return true;
    }
    return false;
}

GArray *program_read_answer(const json_t *answer, Collection *collection, uint64_t *values)
{
    const json_t *measured = json_object_get(answer, "values"), *types = json_object_get(answer, "types");
    if (json_array_size(measured) != collection->slots)
        return NULL;
    for (unsigned slot = 1; slot < collection->slots; slot++)
        if (json_is_integer(json_array_get(measured, slot)))
            values[slot] = (uint64_t)json_integer_value(json_array_get(measured, slot)) & VALUE_UNKNOWN;
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(ProbeChange));
    size_t index = 0;
    FOR_EACH (ProbedType, probed, collection->probed_types) {
        if (probed->problem)
            continue;
        const json_t *type = json_array_get(types, index++);
        if (!type)
            return NULL;
        if (json_get_text(type, "failed"))
            probed->not_sent = json_get_text(type, "failed");
        else if (!probed->not_by_value && !json_is_true(json_object_get(type, "sent_by_value")))
            probed->not_by_value = "a copy of it is more than its bytes";
        FOR_EACH_JSON (changed, json_object_get(type, "changed"))
            if (!add_change(changes, probed, changed))
                return NULL;
    }
    return g_steal_pointer(&changes);
}
