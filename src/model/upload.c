#include "model/upload.h"

#include "base/path.h"

#include <inttypes.h>

const char *upload_identity(const Upload *upload)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "%d %d %p %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %u %p %p %p", upload->step,
                    upload->kind, (const void *)upload->type, upload->offset, upload->size, upload->stride,
                    upload->binding, upload->stages, (const void *)upload->format.name, (const void *)upload->target,
                    (const void *)upload->shader);
    g_string_append_printf(text, " %" PRId64 " %" PRId64 " %d", upload->buffer, upload->root_parameter,
                           upload->is_punned);
    for (unsigned i = 0; i < upload->objects.count; i++)
        g_string_append_printf(text, " %u", upload->objects.numbers[i]);
    return intern(text->str);
}

const char *shader_text_mention(Location literal)
{
    return intern_format("%s:%u", path_name(literal.file), literal.line);
}
