#include "settings/options.h"

#include "side/flags.h"

enum { HELP_COLUMN = 32, LARGEST_NUMBER = 1000000 };

static const Option *find_option(const Option *table, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Option *option = table; option->name; option++) {
        if (g_str_equal(option->name, name))
            return option;
        if (g_str_has_prefix(option->name, "--"))
            strings_add(names, option->name, NULL);
    }
    bool compilers = flag_sort(name).traits != 0;
    (void)FAIL(error, "unknown option '%s'%s", name,
               compilers ? "; a compiler's flags go after '--', or in --side-flag" : text_suggestion(name, names));
    return NULL;
}

static void set_option(const Option *option, void *record, const char *value)
{
    void *target = (char *)record + option->offset;
    if (option->kind == OPTION_FLAG) {
        *(bool *)target = true;
    } else if (option->kind == OPTION_TEXT) {
        *(const char **)target = intern(value);
    } else {
        GPtrArray **list = target;
        *list = *list ? *list : g_ptr_array_new();
        strings_add(*list, value, NULL);
    }
}

/* Moves `*word` to the last word that it used. */
static bool take_option(char ***word, const Option *table, void *record, GError **error)
{
    const char *text = **word;
    bool is_long = text[1] == '-';
    size_t length = is_long ? strcspn(text, "=") : text_matches(text, "\\A-[jop]") ? 2 : strlen(text);
    const Option *option = find_option(table, intern_span(text, length), error);
    if (!option)
        return false;
    const char *value = text[length] ? text + length + is_long : NULL;
    if (option->kind == OPTION_FLAG && value)
        return FAIL(error, "%s takes no value", option->name);
    if (option->kind != OPTION_FLAG && !value && (*word)[1])
        value = *++*word;
    if (option->kind != OPTION_FLAG && (!value || !*value))
        return FAIL(error, "%s needs a value: %s %s", option->name, option->name, option->value);
    set_option(option, record, value);
    return true;
}

bool options_parse(char **words, const Option *table, void *record, GPtrArray *flags, GPtrArray *files, GError **error)
{
    bool understood = true;
    for (char **word = words; *word; word++) {
        if (g_str_equal(*word, "--")) {
            while (word[1])
                strings_add(flags, *++word, NULL);
        } else if (flag_is(*word, FLAG_AMONG_OPTIONS)) {
            strings_add(flags, *word, NULL);
            if (flag_takes_next_word(*word) && word[1])
                strings_add(flags, *++word, NULL);
        } else if (**word != '-') {
            strings_add(files, *word, NULL);
        } else if (!take_option(&word, table, record, understood ? error : NULL)) {
            understood = false;
        }
    }
    return understood;
}

void options_describe(GString *help, const Option *table)
{
    for (const Option *option = table; option->name; option++) {
        if (option->kind == OPTION_TITLE)
            g_string_append_printf(help, "\n%s:\n", option->name);
        else if (option->help)
            g_string_append_printf(help, "  %-*s%s\n", HELP_COLUMN - 2,
                                   intern_format("%s %s", option->name, option->value ? option->value : ""),
                                   option->help);
    }
}

bool option_number(const char *name, const char *text, unsigned *number, GError **error)
{
    guint64 value = *number;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, LARGEST_NUMBER, &value, NULL))
        return FAIL(error, "%s needs a number from 1 to %d, not '%s'", name, LARGEST_NUMBER, text);
    *number = (unsigned)value;
    return true;
}

bool option_pair(const char *name, const char *form, const char *text, const char **left, const char **right,
                 GError **error)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || !equals[1])
        return FAIL(error, "%s needs %s, not '%s'", name, form, text);
    *left = intern_span(text, (size_t)(equals - text));
    *right = intern(equals + 1);
    return true;
}
