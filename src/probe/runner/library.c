#include "probe/runner/library.h"

#include <dlfcn.h>

bool library_bind(void *library, const Symbol *symbols, size_t count, GError **error)
{
    for (size_t i = 0; i < count; i++) {
        void *address = library ? dlsym(library, symbols[i].name) : NULL;
        if (!address)
            return FAIL(error, "%s", dlerror());
        memcpy(symbols[i].slot, (void *)&address, sizeof address);
    }
    return true;
}
