/* What every file uses: GLib, the error domain, and loops over GLib's arrays. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define KABICHECK_VERSION "0.2.0"

/* Each error carries a message for the user. One that a caller tells apart has a code too: no code reads a message. */
#define KABICHECK_ERROR g_quark_from_static_string("kabicheck")
typedef enum {
    ERROR_OTHER,
    ERROR_CRASHED, /* a child process ended by a signal */
    ERROR_TIMED_OUT,
} ErrorCode;

/* Each sets *error and is false, for `return FAIL(error, ...)`. */
#define FAIL_AS(code, error, ...) (g_set_error(error, KABICHECK_ERROR, code, __VA_ARGS__), false)
#define FAIL(error, ...) FAIL_AS(ERROR_OTHER, error, __VA_ARGS__)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name to declare. */

/* Visits the pointers of a GPtrArray, none of which is NULL. The array may be NULL, and may grow meanwhile. */
#define FOR_EACH(Type, item, array)                                             \
    for (Type *item = NULL, **item##_of = (Type **)(array), **item##_at = NULL; \
         (item = (Type *)array_next((const void *)item##_of, (void *)&item##_at));)

/* Visits the elements of a GArray by address. The array may be NULL, and must not grow meanwhile. */
#define FOR_EACH_VALUE(Type, item, array)                                                                       \
    for (Type *item##_of = (Type *)(const void *)(array), *item = array_element((const void *)item##_of, 0, 0), \
              *item##_end = array_element((const void *)item##_of, sizeof(Type), 1);                            \
         item != item##_end; item++)

/* NOLINTEND(bugprone-macro-parentheses) */

/* A `for` can declare variables of one base type only, so FOR_EACH keeps its index in a pointer's storage. */
static inline void *array_next(const GPtrArray *array, void *storage)
{
    uintptr_t index;
    memcpy(&index, storage, sizeof index);
    if (!array || index >= array->len)
        return NULL;
    void *item = array->pdata[index++];
    memcpy(storage, &index, sizeof index);
    return item;
}

/* The start of a GArray's elements, or with `past` set their end. */
static inline void *array_element(const GArray *array, size_t size, bool past)
{
    return array && array->len ? array->data + (past ? size * array->len : 0) : NULL;
}

/* Its keys are addresses, such as interned strings, and it owns the GPtrArray under each. */
static inline GHashTable *table_of_lists(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

/* The list under the key, which is made if there is none. */
static inline GPtrArray *table_list(GHashTable *table, const void *key)
{
    if (!g_hash_table_contains(table, key))
        g_hash_table_insert(table, (void *)key, g_ptr_array_new());
    return g_hash_table_lookup(table, key);
}

static inline void table_add_under(GHashTable *table, const void *key, const void *item)
{
    g_ptr_array_add(table_list(table, key), (void *)item);
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return multiple ? (value + multiple - 1) / multiple * multiple : value;
}
