#include "text/line_marker.h"

bool line_marker_read(const char *directive, size_t length, LineMarker *marker)
{
    const char *number = directive + 1 + strspn(directive + 1, " ");
    const char *open = memchr(directive, '"', length), *close = memrchr(directive, '"', length);
    if (!g_ascii_isdigit(*number) || open == close)
        return false;
    g_autofree char *quoted = g_strndup(open + 1, (size_t)(close - open - 1));
    g_autofree char *name = g_strcompress(quoted);
    *marker = (LineMarker){.name = intern(name),
                           .line = (unsigned)g_ascii_strtoull(number, NULL, 10) - 1,
                           .enters = strncmp(close, "\" 1", strlen("\" 1")) == 0,
                           .returns = strncmp(close, "\" 2", strlen("\" 2")) == 0};
    return true;
}
