#include "policy/baseline_file.h"

#define VERSION_KEY "kabicheck_baseline"
enum { VERSION = 2 };

static bool read_version(const json_t *line, GError **error)
{
    json_int_t version = json_integer_value(json_object_get(line, VERSION_KEY));
    if (version > VERSION)
        return FAIL(error, "has version %lld, and this kabicheck reads up to %d; upgrade kabicheck", version, VERSION);
    return version > 0 || FAIL(error, "does not start with {\"" VERSION_KEY "\": %d}, so it is no baseline", VERSION);
}

static bool read_entry(json_t *line, GArray *entries, json_error_t *fault)
{
    Known known = {.type = "", .member = "", .severity = "", .function = "", .count = 1, .values = "", .digest = ""};
    if (json_unpack_ex(line, fault, JSON_STRICT, "{ss s?s s?s ss s?s s?s s?i s?s s?s}", "file", &known.file, "type",
                       &known.type, "member", &known.member, "rule", &known.rule, "severity", &known.severity,
                       "function", &known.function, "count", &known.count, "values", &known.values, "digest",
                       &known.digest) != 0)
        return false;
    const char **texts[] = {&known.file,     &known.type,     &known.member, &known.rule,
                            &known.severity, &known.function, &known.values, &known.digest};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = intern(*texts[i]);
    g_array_append_val(entries, known);
    return true;
}

static bool read_line(const char *text, unsigned number, GArray *entries, GError **error)
{
    json_error_t fault;
    g_autoptr(json_t) line = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    if (json_object_get(line, VERSION_KEY))
        return read_version(line, error);
    if (line && read_entry(line, entries, &fault))
        return true;
    return FAIL(error, "is damaged at line %u: %s", number,
                text_matches(text, "\\A(<{7}|={7}|>{7})") ? "a merge conflict is not resolved" : fault.text);
}

bool baseline_parse(const char *text, size_t length, GArray *entries, GError **error)
{
    if (memchr(text, '\0', length))
        return FAIL(error, "is not UTF-8 text; if it was saved as UTF-16, save it again as UTF-8");
    g_autofree char *whole = g_strndup(text, length);
    g_auto(GStrv) lines =
        g_regex_split(pattern("\\r\\n?|\\n"), whole + (g_str_has_prefix(whole, "\xEF\xBB\xBF") ? 3 : 0), 0);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    bool started = false;
    for (unsigned i = 0; lines[i]; i++) {
        if (!*g_strstrip(lines[i]) || !g_hash_table_add(seen, lines[i]))
            continue;
        if (!started) {
            g_autoptr(json_t) first = json_loads(lines[i], 0, NULL);
            if (!read_version(first, error))
                return false;
        } else if (!read_line(lines[i], i + 1, entries, error)) {
            return false;
        }
        started = true;
    }
    return started || FAIL(error, "is empty; --write-baseline makes one");
}

static const char *unless_empty(const char *text)
{
    return *text ? text : NULL;
}

static const char *format_entry(const Known *known, int count)
{
    g_autoptr(json_t) line =
        json_pack("{ss ss* ss* ss ss* ss* so* ss* ss*}", "file", known->file, "type", unless_empty(known->type),
                  "member", unless_empty(known->member), "rule", known->rule, "severity", unless_empty(known->severity),
                  "function", unless_empty(known->function), "count", count == 1 ? NULL : json_integer(count), "values",
                  unless_empty(known->values), "digest", unless_empty(known->digest));
    g_autofree char *text = json_dumps(line, 0);
    return intern(text);
}

GString *baseline_format(const GArray *entries)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const Known, known, entries) {
        void *key = (void *)format_entry(known, 1);
        g_hash_table_insert(counts, key,
                            GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, key)) + known->count));
    }
    g_autoptr(GHashTable) distinct = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE (const Known, known, entries) {
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, format_entry(known, 1)));
        g_hash_table_add(distinct, (void *)format_entry(known, count));
    }
    g_autoptr(GPtrArray) lines = strings_of_set(distinct);
    GString *text = g_string_new("");
    g_string_printf(text, "{\"" VERSION_KEY "\": %d}\n", VERSION);
    /* git takes changes to lines that touch for a conflict. */
    FOR_EACH (const char, line, lines)
        g_string_append_printf(text, "\n%s\n", line);
    return text;
}
