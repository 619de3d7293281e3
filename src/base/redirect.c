#include "base/redirect.h"

#include "base/path.h"

static struct {
    const char *work_tree, *prefix;
    const char *here;      /* the current folder */
    const char *temporary; /* how the paths of kabicheck's scratch folders start; they may lie in the work tree */
} redirect;

void redirect_start(const char *work_tree, const char *prefix)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *real = realpath(here, NULL);
    g_autofree char *temporary = realpath(g_get_tmp_dir(), NULL);
    redirect.work_tree = intern(work_tree);
    redirect.prefix = intern(prefix);
    redirect.here = intern(real ? real : here);
    redirect.temporary = path_join(temporary ? temporary : "/", "kabicheck-");
}

bool redirect_is_active(void)
{
    return redirect.prefix != NULL;
}

const char *redirect_path(const char *path)
{
    if (!redirect.prefix || !path)
        return path;
    const char *absolute = g_path_is_absolute(path) ? path : path_join(redirect.here, path);
    bool is_scratch =
        g_str_has_prefix(absolute, redirect.temporary) && !g_str_has_prefix(redirect.work_tree, redirect.temporary);
    if (!path_is_within(absolute, redirect.work_tree) || path_is_within(absolute, redirect.prefix) || is_scratch)
        return path;
    return path_join(redirect.prefix, absolute);
}

const char *redirect_undo(const char *path)
{
    if (!redirect.prefix || !path || !path_is_within(path, redirect.prefix))
        return path;
    const char *rest = path + strlen(redirect.prefix);
    return intern(*rest ? rest : "/");
}

static bool continues_name(char character)
{
    return g_ascii_isalnum(character) || (character && strchr("_-+.", character));
}

/* With `whole`, only where the old text is no part of a longer name or path. */
static void replace_all(GString *text, const char *old, const char *new, bool whole)
{
    g_autoptr(GString) result = g_string_sized_new(text->len);
    const char *copied = text->str, *end = text->str + text->len;
    size_t length = strlen(old);
    for (const char *at = copied; (at = memmem(at, (size_t)(end - at), old, length)); at += length) {
        if (whole && ((at > text->str && continues_name(at[-1])) || continues_name(at[length])))
            continue;
        g_string_append(g_string_append_len(result, copied, at - copied), new);
        copied = at + length;
    }
    g_string_append_len(result, copied, end - copied);
    g_string_append_len(g_string_truncate(text, 0), result->str, (gssize)result->len);
}

static const char *escaped(const char *path)
{
    g_autofree char *text = g_strescape(path, "\"");
    return intern(text);
}

void redirect_text(GString *text)
{
    if (!redirect.prefix)
        return;
    const char *copy = path_join(redirect.prefix, redirect.work_tree);
    replace_all(text, redirect.work_tree, copy, true);
    if (escaped(redirect.work_tree) != redirect.work_tree)
        replace_all(text, escaped(redirect.work_tree), escaped(copy), true);
}

void redirect_undo_text(GString *text)
{
    if (!redirect.prefix)
        return;
    replace_all(text, redirect.prefix, "", false);
    if (escaped(redirect.prefix) != redirect.prefix)
        replace_all(text, escaped(redirect.prefix), "", false);
}
