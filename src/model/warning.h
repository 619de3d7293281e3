/* Something that a check could not do as the project says. It becomes a partly-checked warning. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *file;
    unsigned line;
    const char *message;
    bool is_advice; /* it leaves out nothing that was asked for, so it fails no run */
} Warning;

static inline GArray *warnings_new(void)
{
    return g_array_new(false, false, sizeof(Warning));
}

static inline void warnings_add(GArray *warnings, const char *file, unsigned line, const char *message)
{
    Warning added = {.file = file, .line = line, .message = intern(message)};
    FOR_EACH_VALUE (const Warning, known, warnings)
        if (known->file == file && known->message == added.message)
            return;
    g_array_append_val(warnings, added);
}
