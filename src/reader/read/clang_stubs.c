#include "reader/read/clang_stubs.h"

#include "base/text.h"
#include "reader/read/llvm.h"

#define STUB "__device_stub__"

static const char *with_length(const char *identifier)
{
    return intern_format("%zu%s", strlen(identifier), identifier);
}

/* _Z3runi for _Z18__device_stub__runi. NULL for a function that is no stub, but has one for a template argument. */
static const char *kernel_of(const char *symbol)
{
    /* Microsoft's mangling says nothing of the device's, so there a kernel goes by its name, as one of C does. */
    if (!g_str_has_prefix(symbol, "_Z"))
        return text_capture(symbol, "\\A(?:\\?|\\?\\?\\$)?" STUB "([^@]+)");
    const char *name = name_last_word(symbol_name(symbol));
    if (!g_str_has_prefix(name, STUB))
        return NULL;
    g_autoptr(GString) kernel = g_string_new(symbol);
    g_string_replace(kernel, with_length(name), with_length(name + strlen(STUB)), 0);
    return intern(kernel->str);
}

GHashTable *clang_stubs_read(GBytes *object, GError **error)
{
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();
    if (!object_list_functions(object, symbols, error))
        return NULL;
    GHashTable *stubs = g_hash_table_new(NULL, NULL);
    FOR_EACH (const char, symbol, symbols)
        if (strstr(symbol, STUB) && kernel_of(symbol))
            g_hash_table_insert(stubs, (void *)symbol, (void *)kernel_of(symbol));
    return stubs;
}
