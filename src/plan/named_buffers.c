#include "plan/named_buffers.h"

#include "text/outline.h"

static bool mentions(const Compilation *source, const char *name)
{
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if (g_hash_table_contains(outline_get(file)->words, name_last_word(name)))
            return true;
    return false;
}

bool named_buffer_concerns(const Project *project, const Compilation *device, const char *kernel)
{
    if (mentions(device, kernel))
        return true;
    FOR_EACH (const Compilation, other, project->devices)
        if (mentions(other, kernel))
            return false;
    return true;
}

const Compilation *named_buffer_find(const Project *project, const char *buffer, const char **file)
{
    FOR_EACH (const Compilation, host, project->hosts) {
        FOR_EACH (const char, path, compilation_reach(host)->files) {
            *file = path;
            FOR_EACH_VALUE (const Declaration, declaration, outline_get(path)->declarations)
                if (!declaration->is_function && declaration->name == name_last_word(buffer))
                    return host;
        }
    }
    return NULL;
}
