#include "probe/bundle.h"

#include "probe/protocol.h"

enum { LARGEST_MEMBER = 64 };

static const char *checksum_of(const json_t *programs)
{
    g_autofree char *text = json_dumps(programs, JSON_COMPACT | JSON_SORT_KEYS);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return intern(sum);
}

char *bundle_write(json_t *programs)
{
    g_autoptr(json_t) bundle = json_pack("{ss si ss sO}", "format", BUNDLE_FORMAT, "version", BUNDLE_VERSION, "sha256",
                                         checksum_of(programs), "programs", programs);
    g_autofree char *text = json_dumps(bundle, JSON_COMPACT);
    return g_strconcat(text, "\n", NULL);
}

static bool has_shape(json_t *value, GError **error, const char *shape, ...)
{
    json_error_t fault;
    va_list keys;
    va_start(keys, shape);
    int status = json_vunpack_ex(value, &fault, JSON_VALIDATE_ONLY, shape, keys);
    va_end(keys);
    return status == 0 || FAIL(error, "%s", fault.text);
}

static bool is_between(const json_t *object, const char *key, uint64_t least, uint64_t limit, GError **error)
{
    uint64_t number = json_get_number(object, key);
    return (number >= least && number < limit) || FAIL(error, "a '%s' is out of range", key);
}

static bool check_type(json_t *type, uint64_t slots, GError **error)
{
    if (!has_shape(type, error, "{ss si s[] s?{ss sb s[]}}", "name", "slot", "numbers", "send", "kernel", "by_value",
                   "members") ||
        !is_between(type, "slot", 1, slots, error))
        return false;
    FOR_EACH_JSON (number, json_object_get(type, "numbers"))
        if (!has_shape(number, error, "{si ss s?s si}", "slot", "what", "member", "declared") ||
            !is_between(number, "slot", 1, slots, error))
            return false;
    FOR_EACH_JSON (member, json_object_get(json_object_get(type, "send"), "members"))
        if (!has_shape(member, error, "{ss si ss ss}", "name", "size", "by_value", "in_array") ||
            !is_between(member, "size", 1, LARGEST_MEMBER + 1, error))
            return false;
    return true;
}

static bool check_program(json_t *program, GError **error)
{
    if (!has_shape(program, error, "{ss}", "api"))
        return false;
    if (json_object_size(program) == 1) /* it only asks for the device */
        return true;
    if (!has_shape(program, error, "{ss ss sb ss s?{} s?s si s[] s[]}", "file", "side", "required", "code", "headers",
                   "options", "slots", "kernels", "types") ||
        !is_between(program, "slots", 2, 2 * MOST_SLOTS, error))
        return false;
    FOR_EACH_JSON (kernel, json_object_get(program, "kernels"))
        if (!has_shape(kernel, error, "s"))
            return false;
    FOR_EACH_JSON (type, json_object_get(program, "types"))
        if (!check_type(type, json_get_number(program, "slots"), error))
            return false;
    return json_array_size(json_object_get(program, "types")) || FAIL(error, "a program has no types");
}

static bool check_bundle(const json_t *bundle, GError **error)
{
    const json_t *programs = json_object_get(bundle, "programs");
    if (json_get_text(bundle, "format") != intern(BUNDLE_FORMAT))
        return FAIL(error, "the input is not a bundle; kabicheck --probe-bundle FILE writes one");
    if (json_get_number(bundle, "version") != BUNDLE_VERSION)
        return FAIL(error,
                    "the bundle has format version %" G_GUINT64_FORMAT
                    ", and this kabicheck-probe reads version %d; use the same release on both machines",
                    json_get_number(bundle, "version"), BUNDLE_VERSION);
    if (!json_is_array(programs) || json_get_text(bundle, "sha256") != checksum_of(programs))
        return FAIL(error, "the bundle is damaged: its checksum is wrong");
    FOR_EACH_JSON (program, programs) {
        if (!check_program(program, error)) {
            g_prefix_error(error, "the bundle is malformed: ");
            return false;
        }
    }
    return json_array_size(programs) || FAIL(error, "the bundle holds no program");
}

json_t *bundle_read(const char *text, size_t length, GError **error)
{
    json_error_t fault;
    g_autoptr(json_t) bundle = json_loadb(text, length, JSON_REJECT_DUPLICATES, &fault);
    if (!bundle) {
        (void)FAIL(error, "the input is not a whole bundle: %s", length ? fault.text : "it is empty");
        return NULL;
    }
    return check_bundle(bundle, error) ? json_incref(json_object_get(bundle, "programs")) : NULL;
}

json_t *bundle_encode(const void *bytes, size_t size)
{
    g_autofree char *text = g_base64_encode(bytes, size);
    return json_string_nocheck(text);
}

GBytes *bundle_decode(const json_t *encoded)
{
    size_t size = 0;
    g_autofree guchar *bytes = g_base64_decode(json_is_string(encoded) ? json_string_value(encoded) : "", &size);
    return g_string_free_to_bytes(g_string_new_len((const char *)bytes, (gssize)size));
}

const char *hexadecimal(const uint8_t *bytes, size_t size)
{
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < size; i++)
        g_string_append_printf(text, "%s%02x", i ? " " : "", bytes[i]);
    return intern(text->str);
}
