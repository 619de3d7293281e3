#include "base/json.h"

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}

static json_t *list_to_json(const GPtrArray *list, json_t *(*convert)(const char *))
{
    json_t *array = json_array();
    FOR_EACH (const char, text, list)
        json_array_append_new(array, convert(text));
    return array;
}

json_t *json_texts(const GPtrArray *list)
{
    return list_to_json(list, json_text);
}

json_t *json_bytes(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *escaped = g_strescape(text, "\"");
    return json_string_nocheck(escaped);
}

const char *json_bytes_value(const json_t *value)
{
    if (!json_is_string(value))
        return NULL;
    g_autofree char *text = g_strcompress(json_string_value(value));
    return intern(text);
}

json_t *json_bytes_list(const GPtrArray *list)
{
    return list_to_json(list, json_bytes);
}

GPtrArray *json_bytes_list_value(const json_t *array)
{
    GPtrArray *list = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(array); i++)
        strings_add(list, json_bytes_value(json_array_get(array, i)), NULL);
    return list;
}
