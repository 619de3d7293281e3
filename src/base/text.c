#include "base/text.h"

const char *intern(const char *text)
{
    static GMutex lock;
    static GStringChunk *strings;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    strings = strings ? strings : g_string_chunk_new(1 << 16);
    return text ? g_string_chunk_insert_const(strings, text) : NULL;
}

const char *intern_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return intern(text);
}

const char *intern_span(const char *start, size_t length)
{
    g_autofree char *text = g_strndup(start, length);
    return intern(text);
}

void strings_add(GPtrArray *list, ...)
{
    va_list arguments;
    va_start(arguments, list);
    for (const char *text; (text = va_arg(arguments, const char *));)
        g_ptr_array_add(list, (void *)intern(text));
    va_end(arguments);
}

void strings_add_once(GPtrArray *list, const char *text)
{
    if (!strings_contain(list, text))
        strings_add(list, text, NULL);
}

void strings_extend(GPtrArray *list, const GPtrArray *more)
{
    FOR_EACH (const char, text, more)
        strings_add(list, text, NULL);
}

bool strings_contain(const GPtrArray *list, const char *text)
{
    return list && g_ptr_array_find_with_equal_func((GPtrArray *)list, text, g_str_equal, NULL);
}

static int order_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(GPtrArray *list)
{
    g_ptr_array_sort(list, order_strings);
}

GPtrArray *strings_of_set(GHashTable *set)
{
    GPtrArray *list = g_ptr_array_new();
    if (!set)
        return list;
    GHashTableIter each;
    g_hash_table_iter_init(&each, set);
    for (void *text; g_hash_table_iter_next(&each, &text, NULL);)
        g_ptr_array_add(list, text);
    strings_sort(list);
    return list;
}

const char *strings_join(const GPtrArray *list, const char *separator)
{
    g_autoptr(GString) joined = g_string_new("");
    for (unsigned i = 0; list && i < list->len; i++)
        g_string_append_printf(joined, "%s%s", i ? separator : "", (const char *)list->pdata[i]);
    return intern(joined->str);
}

const GRegex *pattern(const char *expression)
{
    static GMutex lock;
    static GHashTable *compiled;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!compiled)
        compiled = g_hash_table_new(g_str_hash, g_str_equal);
    GRegex *regex = g_hash_table_lookup(compiled, expression);
    if (!regex) {
        regex = g_regex_new(expression, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
        g_assert(regex);
        g_hash_table_insert(compiled, g_strdup(expression), regex);
    }
    return regex;
}

bool text_matches(const char *text, const char *expression)
{
    return text && g_regex_match(pattern(expression), text, 0, NULL);
}

const char *text_capture(const char *text, const char *expression)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!text || !g_regex_match(pattern(expression), text, 0, &match))
        return NULL;
    g_autofree char *group = g_match_info_fetch(match, 1);
    return intern(group);
}

void text_capture_all(const char *text, const char *expression, GPtrArray *list)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern(expression), text ? text : "", 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        strings_add(list, group, NULL);
    }
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t width = strlen(b);
    g_autofree size_t *row = g_new0(size_t, width + 1);
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            size_t shifted = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replaced, shifted);
        }
    }
    return row[width];
}

const char *text_suggestion(const char *name, const GPtrArray *candidates)
{
    g_autoptr(GPtrArray) nearest = g_ptr_array_new();
    size_t best = MAX(2, strlen(name) / 2);
    FOR_EACH (const char, candidate, candidates) {
        size_t distance = edit_distance(name, candidate);
        if (name_last_word(candidate) == intern(name))
            distance = 0;
        if (distance < best)
            g_ptr_array_set_size(nearest, 0);
        if (distance <= best && nearest->len < 3)
            strings_add_once(nearest, candidate);
        best = MIN(best, distance);
    }
    return nearest->len ? intern_format(" (did you mean '%s'?)", strings_join(nearest, "' or '")) : "";
}

static char *without_spaces(const char *text)
{
    GString *copy = g_string_new(text);
    g_string_replace(copy, " ", "", 0);
    return g_string_free(copy, false);
}

bool name_matches(const char *name, const char *glob)
{
    g_autofree char *bare_name = without_spaces(name);
    g_autofree char *bare_glob = without_spaces(glob);
    return g_pattern_match_simple(bare_glob, bare_name);
}

const char *name_last_word(const char *qualified)
{
    const char *start = qualified;
    int depth = 0;
    for (const char *at = qualified; *at; at++) {
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        if (depth == 0 && at[0] == ':' && at[1] == ':')
            start = at + 2;
    }
    return intern_span(start, strcspn(start, "<"));
}
