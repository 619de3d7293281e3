/* jansson with the program's conventions. A missing or mistyped value reads as NULL or 0. */
#pragma once

#include "base/text.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* For reports: bytes that are not UTF-8 become U+FFFD. NULL gives null. */
json_t *json_text(const char *text);
json_t *json_texts(const GPtrArray *list);

/* Between kabicheck's own programs: any bytes, such as a Latin-1 path, come back as they were. */
json_t *json_bytes(const char *text);
const char *json_bytes_value(const json_t *value);
json_t *json_bytes_list(const GPtrArray *list);
GPtrArray *json_bytes_list_value(const json_t *array);

static inline const char *json_get_text(const json_t *object, const char *key)
{
    return intern(json_string_value(json_object_get(object, key)));
}

static inline uint64_t json_get_number(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static inline json_t *json_number(uint64_t number)
{
    return json_integer((json_int_t)number);
}
