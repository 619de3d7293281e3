#include "side/flags.h"

#include "base/path.h"

bool flag_may_change_layout(const char *flag)
{
    return !flag_is(flag, FLAG_PREPROCESSES | FLAG_KEEPS_LAYOUT | FLAG_OUTPUT_ONLY);
}

static bool takes_next_word(const char *flag, FlagSort sort)
{
    if (sort.traits & FLAG_FORWARDS)
        return !strchr(flag, '=');
    return (sort.traits & FLAG_TAKES_VALUE) && !flag[sort.name_length];
}

bool flag_takes_next_word(const char *flag)
{
    return takes_next_word(flag, flag_sort(flag));
}

const char *flag_value(const char *flag, const char *prefix)
{
    return g_str_has_prefix(flag, prefix) ? intern(flag + strlen(prefix)) : NULL;
}

const char *flags_value(const GPtrArray *flags, const char *prefix)
{
    const char *value = NULL;
    FOR_EACH (const char, flag, flags)
        if (g_str_has_prefix(flag, prefix))
            value = flag_value(flag, prefix);
    return value;
}

const char *flags_find(const GPtrArray *flags, unsigned traits)
{
    const char *last = NULL;
    FOR_EACH (const char, flag, flags)
        if (flag_is(flag, traits))
            last = flag;
    return last;
}

const char *flag_included_file(const char *flag)
{
    FlagSort sort = flag_sort(flag);
    return (sort.traits & FLAG_INCLUDES) && flag[sort.name_length] ? intern(flag + sort.name_length) : NULL;
}

const char *flag_macro(const char *flag)
{
    return flag_is(flag, FLAG_MACRO) ? intern_span(flag + 2, strcspn(flag + 2, "=(")) : NULL;
}

const char *flag_folder(const char *flag)
{
    FlagSort sort = flag_sort(flag);
    return (sort.traits & FLAG_FOLDER) && flag[sort.name_length] ? intern(flag + sort.name_length) : NULL;
}

bool flag_read(const GPtrArray *words, unsigned *at, Flag *flag, GError **error)
{
    const char *word = words->pdata[(*at)++];
    FlagSort sort = flag_sort(word);
    *flag = (Flag){word, NULL};
    if (!takes_next_word(word, sort)) {
        const char *value = word + sort.name_length;
        if (sort.spelling)
            flag->word = intern_format("%s%s", sort.spelling, *value == '=' ? value + 1 : value);
        return true;
    }
    const char *value = *at < words->len ? words->pdata[(*at)++] : "";
    if (!*value)
        return FAIL(error, "'%s' needs a value", word);
    if (sort.spelling || (sort.traits & FLAG_JOINS))
        flag->word = intern_format("%s%s", sort.spelling ? sort.spelling : word, value);
    else
        flag->next = value;
    return true;
}

static const char *with_absolute_path(const char *flag, const char *base)
{
    FlagSort sort = flag_sort(flag);
    if (!(sort.traits & (FLAG_FOLDER | FLAG_FILE)))
        return flag;
    const char *value = flag + sort.name_length;
    const char *path = path_real(g_path_is_absolute(value) ? value : path_join(base, value));
    /* A file to include may also be one that the search path finds. */
    if ((sort.traits & FLAG_FILE) && !path_exists(path))
        return flag;
    return intern_format("%.*s%s", (int)sort.name_length, flag, path);
}

bool flags_add(GPtrArray *flags, const GPtrArray *words, const char *base, GError **error)
{
    for (unsigned at = 0; words && at < words->len;) {
        Flag flag;
        if (!flag_read(words, &at, &flag, error))
            return false;
        if (!flag_is(flag.word, FLAG_OUTPUT_ONLY))
            strings_add(flags, with_absolute_path(flag.word, base), flag.next, NULL);
    }
    return true;
}

bool flags_have_macro(const GPtrArray *flags, const char *macro)
{
    FOR_EACH (const char, flag, flags)
        if (flag_macro(flag) == macro)
            return true;
    return false;
}
