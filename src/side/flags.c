#include "side/flags.h"

#include "base/path.h"

#define JOINABLE "-(?:I|D|U|isystem|iquote|idirafter|include(?!-pch)|imacros)"

bool flag_takes_next_word(const char *flag)
{
    return text_matches(flag,
                        "\\A(" JOINABLE "|-o|-x|-M[FTQ]|-X\\w+|-mllvm|-target|-isysroot|--sysroot|-include-pch)\\z");
}

static bool changes_output_only(const char *flag)
{
    return text_matches(flag, "\\A(-[cSEvw]|-o.*|-x.*|-M.*|-g(?!encode|cc-|pu).*|-f(no-)?lto.*|-save-temps.*|-pipe|"
                              "-W(?![pal],).*|-W[al],.*|-pedantic.*|-f(no-)?(color-)?diagnostics.*|-fsyntax-only|"
                              "-f(debug|file)-prefix-map=.*|-f(no-)?debug-.*|-f(no-)?(standalone|limit)-debug.*|"
                              "-f(no-)?eliminate-unused-debug.*|-femit-struct-debug.*|-fmax-errors=.*|"
                              "-ferror-limit=.*|-[lL].+)\\z");
}

const char *flag_value(const char *flag, const char *prefix)
{
    return g_str_has_prefix(flag, prefix) ? intern(flag + strlen(prefix)) : NULL;
}

const char *flag_folder(const char *flag)
{
    return text_capture(flag, "(?s)\\A-(?:I|isystem|iquote|idirafter)(.+)\\z");
}

static const char *with_absolute_path(const char *flag, const char *base)
{
    const char *name = text_capture(flag, "\\A(-(?:I|isystem|iquote|idirafter|include(?!-pch)|imacros))");
    if (!name)
        return flag;
    const char *value = flag + strlen(name);
    const char *path = path_real(g_path_is_absolute(value) ? value : path_join(base, value));
    /* A file to include may also be one that the search path finds. */
    return flag_folder(flag) || path_exists(path) ? intern_format("%s%s", name, path) : flag;
}

bool flags_add(GPtrArray *flags, const GPtrArray *words, const char *base, GError **error)
{
    for (unsigned i = 0; words && i < words->len; i++) {
        const char *flag = words->pdata[i], *value = NULL;
        if (flag_takes_next_word(flag)) {
            if (++i == words->len || !*(const char *)words->pdata[i])
                return FAIL(error, "'%s' needs a value", flag);
            value = words->pdata[i];
        }
        if (changes_output_only(flag))
            continue;
        if (!value || text_matches(flag, "\\A" JOINABLE "\\z"))
            strings_add(flags, with_absolute_path(intern_format("%s%s", flag, value ? value : ""), base), NULL);
        else
            strings_add(flags, flag, value, NULL);
    }
    return true;
}
