/* A vendor's library, loaded while the program runs. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *name;
    void *slot; /* the function pointer to set */
} Symbol;

bool library_bind(void *library, const Symbol *symbols, size_t count, GError **error);
