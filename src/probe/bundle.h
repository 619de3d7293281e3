/* A bundle is all that the runner needs: programs, each with its code and what it should measure. It is JSON, as is the
 * runner's reply. src/README.md describes both. */
#pragma once

#include "base/json.h"

#define BUNDLE_FORMAT "kabicheck-probe-bundle"
#define REPLY_FORMAT "kabicheck-probe-reply"
enum { BUNDLE_VERSION = 1 };

/* Visits the elements of a JSON array. Anything else has none. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare. */
#define FOR_EACH_JSON(item, array)                                               \
    for (json_t *item##_of = (json_t *)(array), *item = NULL, *item##_at = NULL; \
         (item = json_array_get(item##_of, (uintptr_t)item##_at)); item##_at = (json_t *)((uintptr_t)item##_at + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The text of a bundle of these programs. */
char *bundle_write(json_t *programs);
/* The programs. NULL unless the text is a whole bundle of this version, and its numbers are within their bounds. */
json_t *bundle_read(const char *text, size_t length, GError **error);

json_t *bundle_encode(const void *bytes, size_t size);
/* A zero follows the bytes. */
GBytes *bundle_decode(const json_t *encoded);
const char *hexadecimal(const uint8_t *bytes, size_t size);
