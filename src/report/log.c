#include "report/log.h"

#include "base/text.h"

static void replace_all(GString *text, const char *expression, const char *replacement)
{
    g_autofree char *replaced = g_regex_replace(pattern(expression), text->str, -1, 0, replacement, 0, NULL);
    if (replaced)
        g_string_assign(text, replaced);
}

void log_disarm_text(GString *text)
{
    /* The runner first trims white space, also that of Unicode. */
    replace_all(text, "(?:^|(?<=\\r))([ \\t\\v\\f\\x80-\\xFF]*+)::", "\\1\\\\::");
    replace_all(text, "(##(?:vso)?)\\[", "\\1\\\\[");
}

void log_disarm_json(GString *document)
{
    replace_all(document, "(##(?:vso)?)\\[", "\\1\\\\u005b");
}
