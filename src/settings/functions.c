#include "settings/functions.h"

#include "model/runtime/kernels.h"

#define EXAMPLE "pairs such as 'set_argument: {handle: 1, index: 2, size: 3, value: 4}'"

enum { MOST_ARGUMENTS = 64 };

static int *field_named(RuntimeFunction *function, const char *key)
{
    const struct {
        const char *key;
        int *field;
    } fields[] = {{"name", &function->text},
                  {"handle", &function->handle},
                  {"index", &function->index},
                  {"size", &function->size},
                  {"value", &function->value}};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (g_str_equal(fields[i].key, key))
            return fields[i].field;
    return NULL;
}

static bool read_fields(YamlValue row, RuntimeFunction *function, GError **error)
{
    g_autoptr(GArray) pairs = value_pairs(row, "the numbers of its arguments, as in '{handle: 1, value: 2}'", error);
    FOR_EACH_VALUE (const YamlValue, pair, pairs) {
        int *field = field_named(function, pair->key);
        if (!field)
            return value_fail(*pair, error, "'%s' is none of name, handle, index, size and value", pair->key);
        const char *text = value_text(*pair, "the number of an argument", error);
        guint64 number = 0;
        if (text && !g_ascii_string_to_unsigned(text, 10, 1, MOST_ARGUMENTS, &number, NULL))
            return value_fail(*pair, error, "'%s' needs the number of an argument, counted from 1, not '%s'", pair->key,
                              text);
        if (!text)
            return false;
        *field = (int)number;
    }
    return pairs != NULL;
}

/* What a function does follows from what it takes. False if that is nothing that the follower knows. */
static bool choose_action(RuntimeFunction *function)
{
    if (!function->value) {
        function->action = ACTION_GET_KERNEL;
        function->result = function->handle ? function->handle : RETURNED;
        function->handle = 0;
        return function->text && !function->index && !function->size;
    }
    function->action = function->index ? ACTION_SET_ARGUMENT : ACTION_LAUNCH;
    function->crosses = true;
    return !function->text != !function->handle && !function->index == !function->size;
}

bool functions_read(YamlValue value, GArray *functions, GError **error)
{
    g_autoptr(GArray) rows = value_pairs(value, EXAMPLE, error);
    FOR_EACH_VALUE (const YamlValue, row, rows) {
        RuntimeFunction function = {.stem = intern(row->key)};
        if (!read_fields(*row, &function, error))
            return false;
        if (!choose_action(&function))
            return value_fail(
                *row, error,
                "'%s' needs 'name' if it gives a kernel; or else 'value' with one of 'handle' and 'name', and "
                "also 'index' and 'size' if it sets one argument",
                row->key);
        g_array_append_val(functions, function);
    }
    return rows != NULL;
}
