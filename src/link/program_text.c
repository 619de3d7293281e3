#include "link/program_text.h"

#include "base/path.h"
#include "link/programs.h"
#include "side/flags.h"

/* Stands for a word that is not known. It is never defined, so what depends on it does not compile. */
#define UNKNOWN_WORD "KABICHECK_UNKNOWN"
#define WORD_WITH_HOLE "[\\w.]*" HOLE "[\\w." HOLE "]*"
/* Divides the options from the text, while their choices are made together. */
#define END_OF_OPTIONS "\x07"
#define STANDARD "\\A(-cl-std=CL(1\\.[012]|2\\.0|3\\.0)|-std=c\\+\\+\\d\\d)\\z"
#define ARCHITECTURE_FLAG "--architecture="
#define NEEDS_OPENCL_2                                                                                         \
    "\\b(atomic_(u?int|u?long|float|flag)|queue_t|clk_event_t|reserve_id_t|_*generic|_*read_write)\\s+[\\w*]|" \
    "\\b(pipe\\s+\\w+\\s+\\w+|(work_group_(reduce|scan|broadcast)\\w*|enqueue_kernel)\\s*\\()"
/* A device defines these, and no host would. */
#define DEVICES_MACRO "\\A(_[_A-Z]|CL_|FP_FAST_FMA|cl_)"

/* Each costs a scan. */
enum { MOST_VERSIONS = 8 };

static void version_free(void *data)
{
    Version *version = data;
    g_ptr_array_unref(version->files);
    g_ptr_array_unref(version->flags);
    g_ptr_array_unref(version->open_macros);
    g_free(version);
}

GHashTable *versions_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, version_free);
}

/* A program is run in its source's folder or in one above it, unless the build copies its files elsewhere. */
static const char *find_path(Surroundings around, const char *name, GFileTest test)
{
    const char *root = around.project ? around.project->tree->root : path_folder(around.host);
    if (*name == '/' && path_is_within(path_real(name), root) && g_file_test(name, test))
        return path_real(name);
    for (const char *folder = path_folder(around.host); path_is_within(folder, root); folder = path_folder(folder)) {
        const char *path = path_real(path_join(folder, name + strspn(name, "/")));
        if (path_is_within(path, root) && g_file_test(path, test))
            return path;
        if (folder == root)
            break;
    }
    return NULL;
}

const char *program_find_file(Surroundings around, const char *name)
{
    const char *best = find_path(around, name, G_FILE_TEST_IS_REGULAR);
    if (best || !around.project)
        return best;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    tree_files_ending_in(around.project->tree, text_capture(name, "\\A[./]*(.*)"), files);
    if (!files->len)
        tree_files_ending_in(around.project->tree, path_name(name), files);
    FOR_EACH (const char, file, files)
        if (!best || files_nearness(around.host, file) > files_nearness(around.host, best))
            best = file;
    return best;
}

GPtrArray *program_files(Surroundings around, const char *text)
{
    GPtrArray *files = g_ptr_array_new();
    for (const char *at = text ? text : ""; (at = strstr(at, FILE_START)); at++)
        strings_add(files, program_find_file(around, intern_span(at + 1, strcspn(at + 1, FILE_END))), NULL);
    return files;
}

static bool has_word(const char *text, size_t length, const char *word)
{
    size_t size = strlen(word);
    for (const char *at = text, *end = text + length; (at = memmem(at, (size_t)(end - at), word, size)); at++) {
        bool follows_flag = at - text >= 2 && at[-2] == '-';
        bool starts = at == text || follows_flag || (!g_ascii_isalnum(at[-1]) && at[-1] != '_');
        if (starts && !g_ascii_isalnum(at[size]) && at[size] != '_')
            return true;
    }
    return false;
}

/* Gives the arms of the choice that begins here, and moves past it. */
static GPtrArray *read_arms(const char **at)
{
    GPtrArray *arms = g_ptr_array_new_with_free_func(g_free);
    const char *start = ++*at;
    for (int depth = 1; depth && **at; ++*at) {
        depth += (**at == *CHOICE_START) - (**at == *CHOICE_END);
        if (!depth || (depth == 1 && **at == *CHOICE_OR)) {
            g_ptr_array_add(arms, g_strndup(start, (size_t)(*at - start)));
            start = *at + 1;
        }
    }
    return arms;
}

/* From the start of the directive, the option or the declaration in which the choice stands. */
static bool choice_matters(const char *text, const char *start, const char *end, const GPtrArray *words)
{
    while (start > text && !strchr(";}#-" END_OF_OPTIONS, start[-1]))
        start--;
    FOR_EACH (const char, word, words)
        if (has_word(start, (size_t)(end - start), word))
            return true;
    return false;
}

/* Of the text with each choice made for its longest arm. It moves to the end of the text, or of the arm that it is in.
 */
static size_t longest_reading(const char **at)
{
    size_t length = 0;
    for (; **at && **at != *CHOICE_OR && **at != *CHOICE_END; *at += **at != '\0') {
        size_t longest = **at != *CHOICE_START;
        for (bool has_arm = !longest; has_arm; has_arm = **at == *CHOICE_OR) {
            ++*at;
            size_t arm = longest_reading(at);
            longest = MAX(longest, arm);
        }
        length += longest;
    }
    return length;
}

static bool is_shorter(const char *arm, const char *other)
{
    return longest_reading(&arm) < longest_reading(&other);
}

/* An arm that has the kernel is better than any other, and then a longer one, which leaves out less. */
static void keep_best_arms(GPtrArray *arms, const char *kernel, bool matters)
{
    bool any_has_kernel = false;
    FOR_EACH (const char, arm, arms)
        any_has_kernel |= kernel && has_word(arm, strlen(arm), kernel);
    for (unsigned i = arms->len; any_has_kernel && i-- > 0;)
        if (!has_word(arms->pdata[i], strlen(arms->pdata[i]), kernel))
            g_ptr_array_remove_index(arms, i);
    while (!matters && arms->len > 1)
        g_ptr_array_remove_index(arms, is_shorter(arms->pdata[0], arms->pdata[1]) ? 0 : 1);
}

/* Adds the text in each way in which its choices may be made, but for one more than the most. */
static void make_choices(const char *whole, const char *kernel, const GPtrArray *words, GPtrArray *texts)
{
    g_autoptr(GString) text = g_string_new(whole);
    for (const char *start; (start = strstr(text->str, CHOICE_START)) && texts->len <= MOST_VERSIONS;) {
        const char *end = start;
        g_autoptr(GPtrArray) arms = read_arms(&end);
        keep_best_arms(arms, kernel, choice_matters(text->str, start, end, words));
        gssize position = start - text->str;
        g_string_erase(text, position, end - start);
        for (unsigned i = 1; i < arms->len; i++) {
            g_autoptr(GString) other = g_string_insert(g_string_new(text->str), position, arms->pdata[i]);
            make_choices(other->str, kernel, words, texts);
        }
        g_string_insert(text, position, arms->len ? arms->pdata[0] : "");
    }
    if (texts->len <= MOST_VERSIONS)
        strings_add_once(texts, text->str);
}

static const char *replace_all(const char *text, const char *expression, const char *replacement)
{
    g_autofree char *replaced = g_regex_replace(pattern(expression), text, -1, 0, replacement, 0, NULL);
    return intern(replaced);
}

/* The host's include folder that has the file, or NULL. */
static const char *folder_of_installed(Surroundings around, const char *name)
{
    FOR_EACH (const Compilation, host,
              around.project ? g_hash_table_lookup(around.project->by_file, around.host) : NULL) {
        const char *folder = search_folder_with(host->search, name);
        if (folder)
            return folder;
    }
    return NULL;
}

/* A library's header includes the others by their paths from the same folder. */
static void add_first_include(Surroundings around, Version *version, const char *name)
{
    if (strstr(name, HOLE))
        return;
    const char *file = program_find_file(around, name);
    if (file) {
        strings_add_once(version->flags, intern_format("-include%s", file));
        if (strchr(name, '/') && g_str_has_suffix(file, intern_format("/%s", name)))
            strings_add_once(version->flags, intern_format("-I%.*s", (int)(strlen(file) - strlen(name) - 1), file));
        return;
    }
    const char *folder = *name == '/' ? NULL : folder_of_installed(around, name);
    if (folder) {
        strings_add_once(version->flags, intern_format("-include%s", path_join(folder, name)));
        strings_add_once(version->flags, intern_format("-isystem%s", folder));
    }
}

static void add_flag(Surroundings around, Version *version, const char *flag)
{
    const char *name = text_capture(flag, "\\A-[DU]([^=]*)"), *folder = flag_folder(flag);
    if (name && strstr(flag, HOLE))
        strings_add_once(version->open_macros, replace_all(name, HOLE, "*"));
    if (folder) {
        folder = find_path(around, replace_all(folder, ".*" HOLE, "./"), G_FILE_TEST_IS_DIR);
        if (folder)
            strings_add_once(version->flags, intern_format("-I%s", folder));
    } else if (flag_included_file(flag)) {
        add_first_include(around, version, flag_included_file(flag));
    } else if (name ? text_matches(name, "\\A\\w+(\\([\\w, ]*\\))?\\z") : text_matches(flag, STANDARD)) {
        strings_add(version->flags, replace_all(flag, WORD_WITH_HOLE, UNKNOWN_WORD), NULL);
    }
}

/* NVRTC and hipRTC have spellings of their own. */
static const char *in_compilers_terms(const char *options)
{
    options = replace_all(options, FILE_START "[^" FILE_END "]*" FILE_END, HOLE);
    /* What is added after a whole definition is more options. */
    options = replace_all(options, "(-D\\s*\\w*[^\\W_](?:=\\d+)?)" HOLE, "\\1 " HOLE);
    options = replace_all(options, "(?<!\\S)--define-macro[= ]", "-D ");
    options = replace_all(options, "(?<!\\S)--undefine-macro[= ]", "-U ");
    options = replace_all(options, "(?<!\\S)--include-path[= ]", "-I ");
    options = replace_all(options, "(?<!\\S)(?:--pre-include[= ]|-include=)", "-include ");
    options = replace_all(options, "(?<!\\S)--?std[= ]\\s*", "-std=");
    return replace_all(options, "(?<!\\S)(?:--gpu-architecture|--offload-arch|-arch)[= ]\\s*", ARCHITECTURE_FLAG);
}

static void read_options(Surroundings around, Version *version, const char *options)
{
    g_auto(GStrv) split = NULL;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    options = in_compilers_terms(options);
    if (!g_shell_parse_argv(options, NULL, &split, NULL))
        split = g_strsplit_set(options, " \t\n", -1);
    for (char **word = split; *word; word++)
        strings_add(words, *word, NULL);
    for (unsigned at = 0; at < words->len;) {
        const char *word = words->pdata[at];
        Flag flag = {0};
        /* A hole that is not a flag's value may be any number of flags. */
        if (text_matches(word, "\\A-?" HOLE) ||
            (strstr(word, HOLE) && *word == '-' && !text_matches(word, "=|\\A-[DUI]")))
            strings_add_once(version->open_macros, "*");
        if (g_str_has_prefix(word, ARCHITECTURE_FLAG) && !strstr(word, HOLE))
            version->architecture = replace_all(word + strlen(ARCHITECTURE_FLAG), "\\Acompute_", "sm_");
        if (!flag_read(words, &at, &flag, NULL))
            break;
        add_flag(around, version, flag.next ? intern_format("%s%s", flag.word, flag.next) : flag.word);
    }
}

/* A list of options whose length is not known has a choice for each element. A folder too many does no harm, if it is
 * searched last. */
static void add_folders_of_choices(Surroundings around, Version *version, const char *options)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    text_capture_all(options, "[" CHOICE_START CHOICE_OR "](-I[^\\s" MARKS CHOICE_OR CHOICE_END "]+)", folders);
    FOR_EACH (const char, flag, folders)
        add_flag(around, version, flag);
}

/* A text that only includes a file of the project finds it as if it had read it. */
static const char *with_includes_as_files(Surroundings around, const char *text)
{
    const char *name = text_capture(text, "^[ \\t]*#[ \\t]*include[ \\t]*\"([^\"" MARKS "]+)\"\\s*\\z");
    if (!name || strchr(text, '{') || !program_find_file(around, name))
        return text;
    return intern_format("%.*s" FILE_START "%s" FILE_END, (int)(strrchr(text, '#') - text), text, name);
}

static const char *with_files(Surroundings around, Version *version, const char *text)
{
    g_autoptr(GString) result = g_string_new("");
    for (const char *start; (start = strstr(text, FILE_START)); text = strstr(start, FILE_END) + 1) {
        const char *file = program_find_file(around, intern_span(start + 1, strcspn(start + 1, FILE_END)));
        g_string_append_len(result, text, start - text);
        if (file && !strpbrk(file, "\"\n") && !strings_contain(version->files, file)) {
            g_string_append_printf(result, "\n#include \"%s\"\n", file);
            strings_add(version->files, file, NULL);
        } else if (!file) {
            bool begins_line = !result->len || result->str[result->len - 1] == '\n';
            g_string_append(result, begins_line ? HOLE "\n" : HOLE);
        }
    }
    return intern(g_string_append(result, text)->str);
}

/* A hole where a declaration or a directive may begin may define any macro, unless it is inside a body or after the
 * last of the text. */
static bool may_define_anything(const char *text)
{
    int depth = 0;
    char last = ';';
    for (const char *at = text; *at; at++) {
        bool begins_line = at == text || at[-1] == '\n';
        if (*at == *HOLE && depth <= 0 && (begins_line || last == ';') && at[strspn(at, HOLE " \t\r\n")])
            return true;
        depth += (*at == '{') - (*at == '}');
        last = g_ascii_isspace(*at) ? last : *at;
    }
    return false;
}

static const char *without_holes(Version *version, const char *text)
{
    if (!strstr(text, HOLE))
        return text;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    text_capture_all(text, "#\\s*define\\s+(" WORD_WITH_HOLE ")", names);
    FOR_EACH (const char, name, names)
        strings_add_once(version->open_macros, replace_all(name, HOLE, "*"));
    if (may_define_anything(text))
        strings_add_once(version->open_macros, "*");
    text = replace_all(text, "#\\s*define\\s+" WORD_WITH_HOLE ".*", "");
    text = replace_all(text, "(^|[;}])([ \\t]*)" HOLE "+", "\\1\\2");
    return replace_all(text, WORD_WITH_HOLE, UNKNOWN_WORD);
}

/* One header may include another. */
static const char *with_headers(const char *text, const char *headers)
{
    g_auto(GStrv) parts = g_strsplit(headers ? headers + 1 : "", FILE_END, -1);
    unsigned count = g_strv_length(parts);
    for (unsigned round = 0; round < count / 2; round++) {
        for (unsigned i = 0; i + 1 < count; i += 2) {
            g_autofree char *name = g_regex_escape_string(parts[i], -1);
            const char *once = intern_format("#ifndef KABICHECK_HEADER_%u\n#define KABICHECK_HEADER_%u\n%s\n#endif", i,
                                             i, parts[i + 1]);
            g_autofree char *longer = g_regex_replace_literal(
                pattern(intern_format("^[ \\t]*#[ \\t]*include[ \\t]*[\"<]%s[\">]", name)), text, -1, 0, once, 0, NULL);
            text = intern(longer);
        }
    }
    return text;
}

static Version *version_of(Surroundings around, const Program *program, const char *chosen, bool stands_for_others)
{
    const char *identity = intern_format("%p %p %s %d", (const void *)chosen, (const void *)program->options,
                                         around.host, stands_for_others);
    Version *version = g_hash_table_lookup(around.versions, identity);
    if (version)
        return version;
    version = g_new(Version, 1);
    g_hash_table_insert(around.versions, (void *)identity, version);
    *version = (Version){.files = g_ptr_array_new(), .flags = g_ptr_array_new(), .open_macros = g_ptr_array_new()};
    size_t length = strcspn(chosen, END_OF_OPTIONS);
    read_options(around, version, intern_span(chosen, length));
    add_folders_of_choices(around, version, program->options ? program->options : "");
    if (program->text)
        version->text = intern_format(
            "%s\n",
            without_holes(version, with_files(around, version, with_includes_as_files(around, chosen + length + 1))));
    return version;
}

GPtrArray *program_versions(Surroundings around, const Program *program, const char *kernel, const GPtrArray *words)
{
    GPtrArray *versions = g_ptr_array_new();
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    g_autofree char *whole = g_strconcat(program->options ? program->options : "", END_OF_OPTIONS,
                                         program->text ? with_headers(program->text, program->headers) : "", NULL);
    make_choices(whole, kernel, words, texts);
    bool are_too_many = texts->len > MOST_VERSIONS;
    if (are_too_many) {
        g_ptr_array_set_size(texts, 0);
        make_choices(whole, kernel, NULL, texts);
    }
    FOR_EACH (const char, text, texts)
        g_ptr_array_add(versions, version_of(around, program, text, are_too_many));
    FOR_EACH (const char, word, are_too_many ? words : NULL)
        if (text_matches(whole, intern_format("(define\\s+|-D\\s*)%s\\b", word)))
            strings_add_once(((Version *)versions->pdata[0])->open_macros, word);
    return versions;
}

GPtrArray *version_flags_for(const Version *version, const char *file)
{
    GPtrArray *flags = g_ptr_array_new();
    FOR_EACH (const char, flag, version->flags)
        strings_add(flags, flag, NULL);
    const char *end = version->text ? strstr(version->text, intern_format("#include \"%s\"", file)) : NULL;
    g_autoptr(GPtrArray) definitions = g_ptr_array_new();
    text_capture_all(end ? intern_span(version->text, (size_t)(end - version->text)) : "",
                     "^[ \\t]*#[ \\t]*define[ \\t]+(.*?)\\s*$", definitions);
    FOR_EACH (const char, definition, definitions)
        strings_add(flags, replace_all(definition, "\\A(\\w+(?:\\(.*?\\))?)\\s*", "-D\\1="), NULL);
    for (unsigned i = 0; end && version->files->pdata[i] != file; i++)
        strings_add(flags, intern_format("-include%s", (const char *)version->files->pdata[i]), NULL);
    return flags;
}

void side_add_program_flags(Side *side, const GPtrArray *flags, const char *text)
{
    bool is_opencl = side->kind->language == LANGUAGE_OPENCL;
    int at = 0;
    FOR_EACH (char, flag, flags)
        if (!flag_is(flag, FLAG_STANDARD) || is_opencl == flag_is(flag, FLAG_OF_OPENCL))
            g_ptr_array_insert(side->flags, at++, flag);
    /* No driver takes such a program without being told its version. */
    if (is_opencl && !flags_find(side->flags, FLAG_STANDARD) && text_matches(text, NEEDS_OPENCL_2))
        strings_add(side->flags, "-cl-std=CL2.0", NULL);
}

static bool is_settled_by(const GPtrArray *flags, const char *macro)
{
    FOR_EACH (const char, flag, flags)
        if (text_capture(flag, "\\A-[DU](\\w+)") == macro && !strstr(flag, UNKNOWN_WORD))
            return true;
    return false;
}

bool version_may_define(const Version *version, const GPtrArray *given, const char *macro)
{
    if (is_settled_by(given, macro) || is_settled_by(version->flags, macro) || text_matches(macro, DEVICES_MACRO))
        return false;
    FOR_EACH (const char, glob, version->open_macros)
        if (g_pattern_match_simple(glob, macro))
            return true;
    return false;
}

const char *version_open_macro(const Version *version, const GPtrArray *given, const Node *macros)
{
    g_auto(GStrv) used = g_strsplit(macros ? macros->text : "", " ", -1);
    g_auto(GStrv) tested = g_strsplit(macros ? macros->key : "", " ", -1);
    for (char **word = used; *word; word++)
        if (strings_contain(version->open_macros, *word) && !is_settled_by(given, intern(*word)))
            return intern(*word);
    for (char **word = tested; *word; word++)
        if (version_may_define(version, given, intern(*word)))
            return intern(*word);
    return g_strv_contains((const char *const *)used, UNKNOWN_WORD) ? intern("") : NULL;
}
