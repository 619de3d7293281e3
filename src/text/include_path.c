#include "text/include_path.h"

#include "base/path.h"

IncludeName include_name(const char *operand)
{
    bool quoted = *operand == '"';
    const char *end = quoted || *operand == '<' ? strchr(operand + 1, quoted ? '"' : '>') : NULL;
    if (!end || end == operand + 1)
        return (IncludeName){NULL, false};
    return (IncludeName){intern_span(operand + 1, (size_t)(end - operand - 1)), quoted};
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return path_is_file(path);
}

const char *include_folder(IncludeName include, const char *beside, const GPtrArray *folders)
{
    if (!include.name)
        return NULL;
    if (g_path_is_absolute(include.name))
        return holds("/", include.name) ? intern("/") : NULL;
    if (include.quoted && beside && holds(beside, include.name))
        return beside;
    FOR_EACH (const char, folder, folders)
        if (holds(folder, include.name))
            return folder;
    return NULL;
}

const char *include_file(IncludeName include, const char *beside, const GPtrArray *folders)
{
    const char *folder = include_folder(include, beside, folders);
    return folder ? path_real(path_join(folder, include.name)) : NULL;
}
