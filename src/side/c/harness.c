#include "side/c/harness.h"

#include "model/harness_names.h"

const char *harness_includes(const GPtrArray *includes, GError **error)
{
    g_autoptr(GString) text = g_string_new("");
    FOR_EACH (const char, include, includes) {
        /* Between an #include's quotes or brackets nothing is escaped, and nothing can be. */
        bool quote = strchr(include, '"') != NULL;
        if (strpbrk(include, "\r\n") || (quote && strchr(include, '>'))) {
            (void)FAIL(error, "no #include can name a path with a line break, or with both '\"' and '>'");
            return NULL;
        }
        g_string_append_printf(text,
                               *include == '<' ? "#include %s\n"
                               : quote         ? "#include <%s>\n"
                                               : "#include \"%s\"\n",
                               include);
    }
    return intern(text->str);
}

const char *harness_line(const char *path, unsigned line)
{
    g_autofree char *escaped = g_strescape(path, NULL);
    return intern_format("#line %u \"%s\"\n", line, escaped);
}

/* A constant alignof is the one measure that holds for abstract classes, flexible arrays and an open #pragma pack.
 * An error that an unfinished file causes falls on the first declaration, which belongs to no entry. */
static const char prologue[] =
    HARNESS_START "\n"
                  "#if !defined __cplusplus\n"
                  "#define KABICHECK_ALIGN _Alignof\n"
                  "#elif __cplusplus < 201103L\n"
                  "#define KABICHECK_ALIGN __alignof__\n"
                  "#else\n"
                  "#define KABICHECK_ALIGN alignof\n"
                  "#endif\n"
                  "#define KABICHECK_ENTRY(n, keep, count, ...) \\\n"
                  "    struct " HARNESS_ENTRY "##n { __VA_ARGS__ *kabicheck_type; char kabicheck_number[count]; }; \\\n"
                  "    keep struct " HARNESS_ENTRY "##n KABICHECK_VARIABLE(n) = {0};\n"
                  "#define KABICHECK_ADDRESS(pointer) ((char *)(void *)(pointer))\n"
                  "#define KABICHECK_FOLD(value) (__builtin_constant_p(value) ? (value) : (value))\n";

static void write_entry(GString *text, const Entry *entry, unsigned number, unsigned lines_before, const char *keep)
{
    const char *word = name_last_word(entry->name);
    /* A macro that was defined after the type would hide it. */
    if (entry->own && !entry->doubtful && text_matches(word, "\\A(?!defined\\z)[A-Za-z_]\\w*\\z"))
        g_string_append_printf(text, "#undef %s\n", word);
    if (entry->if_defined)
        g_string_append_printf(text, "#ifdef %s\n", word);
    g_string_append_printf(text, "#line %u \"" HARNESS_FILE "\"\n", lines_before + number);
    /* nvcc's host code looks for an extern "C" variable at file scope, wherever it stands. OptiX programs have one, and
     * their builds never ask for host code. */
    if (entry->kind == ENTITY_GLOBAL && entry->symbol == word && entry->name != word)
        g_string_append_printf(text, "using %s; ", entry->name);
    if (!entry->base) {
        g_string_append_printf(text, "KABICHECK_ENTRY(%1$u, %2$s, (KABICHECK_ALIGN(%3$s)), %3$s)\n%4$s", number, keep,
                               entry->spelling, entry->if_defined ? "#endif\n" : "");
        return;
    }
    /* A virtual base's offset is a constant only in a whole object. One is added, since no array is empty. */
    g_string_append_printf(text,
                           "typedef %3$s kabicheck_whole_%1$u; extern kabicheck_whole_%1$u kabicheck_object_%1$u; "
                           "KABICHECK_ENTRY(%1$u, %2$s, 1 + KABICHECK_FOLD("
                           "KABICHECK_ADDRESS((struct kabicheck_whole_%1$u::%4$s *)&kabicheck_object_%1$u) - "
                           "KABICHECK_ADDRESS(&kabicheck_object_%1$u)), struct kabicheck_whole_%1$u::%4$s)\n",
                           number, keep, entry->spelling, entry->base);
}

static void write_entries(GString *text, const GArray *entries, unsigned lines_before, const char *keep)
{
    g_string_append_printf(text, "#define KABICHECK_VARIABLE(n) kabicheck_%s_##n\n", *keep ? "kept" : "variable");
    /* Another side's type may be a macro here, so those names come before any macro is undefined. */
    for (int own = 0; own <= 1; own++) {
        for (unsigned i = 0; i < entries->len; i++) {
            const Entry *entry = &g_array_index(entries, Entry, i);
            if ((entry->own && !entry->doubtful) == own && !entry->problem)
                write_entry(text, entry, i + 1, lines_before, keep);
        }
    }
}

char *harness_write(const char *includes, const GArray *entries, const char *keep)
{
    GString *text = g_string_append(g_string_new(includes), prologue);
    write_entries(text, entries, 0, keep);
    return g_string_free(text, false);
}

char *harness_write_both(const char *includes, const GArray *host_entries, const GArray *device_entries)
{
    GString *text = g_string_append(g_string_new(includes), prologue);
    g_string_append(text, "#ifdef __CUDA_ARCH__\n");
    write_entries(text, device_entries, host_entries->len, "__device__");
    g_string_append(text, "#else\n");
    /* The host's code registers each variable of the device by its name. */
    for (unsigned i = 0; i < device_entries->len; i++)
        g_string_append_printf(text, "__device__ char kabicheck_kept_%u;\n", i + 1);
    write_entries(text, host_entries, 0, "");
    g_string_append(text, "#endif\n");
    return g_string_free(text, false);
}

/* clang and nvcc name the entry on or after the line of the error. g++ names it before: "required from here". */
static const char *error_near(char **lines, unsigned at)
{
    const char *expression = "error(?: #[-\\w]+)?: (.*)";
    bool before = strstr(lines[at], "required from") != NULL;
    for (unsigned i = at; lines[i]; i = before ? i + 1 : i - 1) {
        if (text_matches(lines[i], expression))
            return text_capture(lines[i], expression);
        if (i == 0 && !before)
            break;
    }
    return intern("it does not compile");
}

bool harness_drop_blamed(GArray *entries, unsigned lines_before, const char *errors)
{
    g_autoptr(GHashTable) blamed = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(errors, "\n", -1);
    for (unsigned i = 0; lines[i]; i++) {
        if (!strstr(lines[i], HARNESS_FILE))
            continue;
        const char *digits = text_capture(lines[i], "(?|" HARNESS_FILE "[:(](\\d+)|line (\\d+) of " HARNESS_FILE ")");
        uint64_t line = digits ? g_ascii_strtoull(digits, NULL, 10) : 0;
        if (line <= lines_before || line > lines_before + entries->len)
            continue;
        Entry *entry = &g_array_index(entries, Entry, line - lines_before - 1);
        if (entry->problem || !g_hash_table_add(blamed, entry))
            continue;
        if (entry->alternative)
            entry->spelling = g_steal_pointer(&entry->alternative);
        else
            entry->problem = error_near(lines, i);
    }
    return g_hash_table_size(blamed) > 0;
}

static bool is_entry(const Entity *entity)
{
    return entity->kind == ENTITY_INSTANCE && g_str_has_prefix(entity->name, HARNESS_ENTRY);
}

GArray *harness_answers(const GArray *entries, const Model *artifact)
{
    GArray *answers = g_array_set_size(g_array_new(false, true, sizeof(Answer)), entries->len);
    FOR_EACH (const Entity, entity, artifact->entities) {
        if (!is_entry(entity) || type_member_count(entity->type) != 2)
            continue;
        uint64_t number = g_ascii_strtoull(entity->name + strlen(HARNESS_ENTRY), NULL, 10);
        if (number < 1 || number > entries->len)
            continue;
        Answer *answer = &g_array_index(answers, Answer, number - 1);
        answer->type = type_resolve(type_member_at(entity->type, 0)->type)->target;
        answer->number = type_member_at(entity->type, 1)->type->size;
        if (g_array_index(entries, Entry, number - 1).base)
            answer->number--;
    }
    return answers;
}
