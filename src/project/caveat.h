/* Something that a check could not do as the project says. It becomes a partly-checked warning. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *file;
    unsigned line;
    const char *message;
} Caveat;

static inline GArray *caveats_new(void)
{
    return g_array_new(false, false, sizeof(Caveat));
}

static inline void caveats_add(GArray *caveats, const char *file, unsigned line, const char *message)
{
    Caveat added = {file, line, intern(message)};
    FOR_EACH_VALUE (const Caveat, known, caveats)
        if (known->file == file && known->message == added.message)
            return;
    g_array_append_val(caveats, added);
}
