#include "project/glob.h"

#include "base/path.h"

#include <fnmatch.h>

/* Only the last "**" is ever tried again, so no pattern takes long. */
static bool parts_match(char **globs, char **names)
{
    char **after_stars = NULL, **retry = NULL;
    while (*names) {
        if (*globs && g_str_equal(*globs, "**")) {
            after_stars = ++globs;
            retry = names;
        } else if (*globs && fnmatch(*globs, *names, 0) == 0) {
            globs++;
            names++;
        } else if (after_stars) {
            globs = after_stars;
            names = ++retry;
        } else {
            return false;
        }
    }
    return !*globs;
}

bool glob_matches(const char *glob, const char *path)
{
    g_autofree char *bare = g_strndup(glob, strlen(glob) - g_str_has_suffix(glob, "/"));
    if (!strchr(bare, '/'))
        return fnmatch(bare, strrchr(path, '/') ? strrchr(path, '/') + 1 : path, 0) == 0;
    g_auto(GStrv) globs = g_strsplit(bare + (g_str_has_prefix(bare, "./") ? 2 : *bare == '/'), "/", -1);
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    return parts_match(globs, names);
}

bool glob_covers(const char *glob, const char *path)
{
    for (; !glob_matches(glob, path); path = path_folder(path))
        if (!strchr(path + 1, '/'))
            return g_str_equal(glob, ".") || g_str_equal(glob, "./");
    return true;
}

bool globs_cover(const GPtrArray *globs, const char *path)
{
    FOR_EACH (const char, glob, globs)
        if (glob_covers(glob, path))
            return true;
    return false;
}
