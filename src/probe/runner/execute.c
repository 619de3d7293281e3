#include "probe/runner/execute.h"

#include "probe/bundle.h"
#include "probe/protocol.h"
#include "probe/runner/backend.h"

/* A compiler's code may take a member to be wider than it is. */
enum { PATTERN_SLACK = 256, LARGEST_STRIDE = 16 << 20 };

static const Backend *const backends[] = {&cuda_backend, &hip_backend, &opencl_backend};

static const Backend *find_backend(const char *api, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(backends); i++)
        if (g_str_equal(api, backends[i]->api))
            return backends[i];
    (void)FAIL(error, "kabicheck-probe has no back end named '%s'", api);
    return NULL;
}

/* `stride` is the device's own size of an element, which is also what a launch copies of the value. */
static bool launch_with_pattern(const Backend *backend, Launch launch, uint64_t stride, GError **error)
{
    launch.pattern_size = 2 * stride + PATTERN_SLACK;
    g_autofree uint8_t *pattern = g_malloc(launch.pattern_size);
    for (size_t i = 0; i < launch.pattern_size; i++)
        pattern[i] = pattern_byte(i);
    launch.pattern = pattern;
    return backend->launch(&launch, error);
}

/* An array by slot, with null where nothing was measured. */
static json_t *measure(const Backend *backend, const json_t *program, GError **error)
{
    size_t slots = json_get_number(program, "slots");
    g_autofree uint64_t *words = g_new0(uint64_t, slots);
    FOR_EACH_JSON (kernel, json_object_get(program, "kernels")) {
        Launch launch = {json_string_value(kernel), words, slots * sizeof *words, .value_size = 1};
        if (!launch_with_pattern(backend, launch, 0, error))
            return NULL;
    }
    FOR_EACH_JSON (type, json_object_get(program, "types")) {
        FOR_EACH_JSON (number, json_object_get(type, "numbers")) {
            uint64_t slot = json_get_number(number, "slot");
            if (words[slot] >> VALUE_BITS != slot) {
                (void)FAIL(error, "the kernel that measures '%s' did not write its result",
                           json_get_text(type, "name"));
                return NULL;
            }
        }
    }
    json_t *values = json_array();
    for (size_t slot = 0; slot < slots; slot++) {
        uint64_t value = slot && words[slot] >> VALUE_BITS == slot ? words[slot] & VALUE_UNKNOWN : VALUE_UNKNOWN;
        json_array_append_new(values, value == VALUE_UNKNOWN ? json_null() : json_number(value));
    }
    return values;
}

static json_t *compare_numbers(const json_t *type, const json_t *values)
{
    json_t *moved = json_array();
    FOR_EACH_JSON (number, json_object_get(type, "numbers")) {
        json_t *value = json_array_get(values, json_get_number(number, "slot"));
        json_t *declared = json_object_get(number, "declared");
        if (json_is_integer(value) && !json_equal(value, declared))
            json_array_append_new(moved,
                                  json_pack("{sO* sO sO sO}", "member", json_object_get(number, "member"), "what",
                                            json_object_get(number, "what"), "declared", declared, "probed", value));
    }
    return moved;
}

/* NULL if the member arrived as it was sent, or was not sent this way. */
static json_t *compare_bytes(const json_t *member, const char *way, const uint8_t *bytes)
{
    const char *sent = json_get_text(member, way);
    const char *read = bytes ? hexadecimal(bytes, json_get_number(member, "size")) : sent;
    return read == sent ? NULL : json_pack("{ss ss}", "sent", sent, "read", read);
}

static json_t *compare_members(const json_t *members, const uint8_t *in_array, const uint8_t *by_value)
{
    json_t *changed = json_array();
    size_t at = 0;
    FOR_EACH_JSON (member, members) {
        g_autoptr(json_t) change = json_pack("{sO so* so*}", "member", json_object_get(member, "name"), "by_value",
                                             compare_bytes(member, "by_value", by_value ? by_value + at : NULL),
                                             "in_array", compare_bytes(member, "in_array", in_array + at));
        if (json_object_size(change) > 1)
            json_array_append(changed, change);
        at += json_get_number(member, "size");
    }
    return changed;
}

static bool send(const Backend *backend, const json_t *type, uint64_t stride, json_t *result, GError **error)
{
    const json_t *plan = json_object_get(type, "send"), *members = json_object_get(plan, "members");
    if (stride == 0 || stride > LARGEST_STRIDE)
        return FAIL(error, "'%s' has size %" G_GUINT64_FORMAT " on the device, and cannot be sent",
                    json_get_text(type, "name"), stride);
    size_t total = 0;
    FOR_EACH_JSON (member, members)
        total += json_get_number(member, "size");
    g_autofree uint8_t *out = g_malloc0(1 + 2 * total);
    Launch launch = {json_get_text(plan, "kernel"), out, 1 + 2 * total,
                     .value_size = json_is_true(json_object_get(plan, "by_value")) ? stride : 1};
    if (!launch_with_pattern(backend, launch, stride, error))
        return false;
    if (*out != SENT_IN_ARRAY && *out != SENT_BY_VALUE_TOO)
        return FAIL(error, "the kernel that reads '%s' did not write its result", json_get_text(type, "name"));
    json_object_set_new(result, "sent_by_value", json_boolean(*out == SENT_BY_VALUE_TOO));
    json_object_set_new(result, "changed",
                        compare_members(members, out + 1, *out == SENT_BY_VALUE_TOO ? out + 1 + total : NULL));
    return true;
}

static bool probe_types(const Backend *backend, const json_t *program, json_t *answer, GError **error)
{
    g_autoptr(json_t) values = measure(backend, program, error);
    g_autoptr(json_t) results = json_array();
    if (!values)
        return false;
    FOR_EACH_JSON (type, json_object_get(program, "types")) {
        json_t *result =
            json_pack("{sO so}", "name", json_object_get(type, "name"), "moved", compare_numbers(type, values));
        json_array_append_new(results, result);
        uint64_t stride = (uint64_t)json_integer_value(json_array_get(values, json_get_number(type, "slot")));
        g_autoptr(GError) fault = NULL;
        if (json_object_get(type, "send") && !send(backend, type, stride, result, &fault)) {
            json_object_set_new(result, "failed", json_text(fault->message));
            break;
        }
    }
    json_object_set(answer, "types", results);
    json_object_set(answer, "values", values);
    return true;
}

static bool run(const json_t *program, json_t *answer, Opened *device, GError **error)
{
    const Backend *backend = find_backend(json_get_text(program, "api"), error);
    if (!backend || !backend->open(device, error))
        return false;
    json_object_set_new(answer, "device",
                        json_pack("{so so so}", "name", json_text(device->name), "driver", json_text(device->driver),
                                  "architecture", json_text(device->architecture)));
    return !json_object_get(program, "code") ||
           (backend->load(program, error) && probe_types(backend, program, answer, error));
}

json_t *execute_program(const json_t *program)
{
    json_t *answer = json_pack("{ss}", "status", json_object_get(program, "code") ? "match" : "found");
    g_autoptr(GError) error = NULL;
    Opened device = {0};
    if (!run(program, answer, &device, &error)) {
        json_object_set_new(answer, "status", json_string(device.absent ? "no-device" : "failed"));
        json_object_set_new(answer, "reason", json_text(error->message));
    }
    return answer;
}
