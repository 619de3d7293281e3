#include "project/build/words.h"

#include "base/path.h"
#include "text/source.h"

/* Real builds have one or two for a command. The limit also ends files that name one another. */
enum { MOST_RESPONSE_FILES = 64 };

bool words_split(GPtrArray *words, const char *line, GError **error)
{
    g_auto(GStrv) parts = NULL;
    if (!text_matches(line, "\\S"))
        return true;
    if (!g_shell_parse_argv(line, NULL, &parts, NULL))
        return FAIL(error, "a quote is not closed, or a backslash is left over, in '%.100s'", line);
    for (char **part = parts; *part; part++)
        strings_add(words, *part, NULL);
    return true;
}

bool words_read(GPtrArray *words, const char *name, const char *base, GError **error)
{
    const Source *file = source_get(path_from(base, name));
    if (!file)
        return FAIL(error, "cannot read the response file '%s'; run the build system's set-up again",
                    path_relative(path_from(base, name)));
    g_autofree char *text = g_strdup(file->text + (g_str_has_prefix(file->text, "\xEF\xBB\xBF") ? 3 : 0));
    return words_split(words, g_strdelimit(text, "\r\n", ' '), error);
}

static bool expand(GPtrArray *expanded, const GPtrArray *words, const char *base, unsigned *opened, GError **error)
{
    FOR_EACH (const char, word, words) {
        g_autoptr(GPtrArray) inner = g_ptr_array_new();
        /* CMake writes the map of a source's C++ modules only while it builds. */
        if (*word == '@' && g_str_has_suffix(word, ".modmap"))
            continue;
        if (*word != '@')
            strings_add(expanded, word, NULL);
        else if (++*opened > MOST_RESPONSE_FILES)
            return FAIL(error, "more than %d response files; does '%s' name itself?", MOST_RESPONSE_FILES, word + 1);
        else if (!words_read(inner, word + 1, base, error) || !expand(expanded, inner, base, opened, error))
            return false;
    }
    return true;
}

bool words_expand(GPtrArray *expanded, const GPtrArray *words, const char *base, GError **error)
{
    unsigned opened = 0;
    return expand(expanded, words, base, &opened, error);
}
