#include "project/build_files.h"

#include "base/path.h"

/* CMake's commands, and the lists of setuptools and Bazel, name a macro without a -D. */
#define LIST_OF_DEFINITIONS                                                                                          \
    "(?is)(?|target_compile_definitions\\s*\\(\\s*\\S+([^)]*)|compile_definitions\\b([^)]*)|\\b(?:define_macros|(?:" \
    "local_)?defines)\\s*\\+?=\\s*\\[([^]]*))"

static bool is_cmake_file(const char *file)
{
    return text_matches(path_name(file), "\\ACMakeLists\\.txt\\z|\\.cmake\\z");
}

/* The option that a conditional tests: "GPU=1" for "ifeq ($(GPU), 1)". "" if it tests something else. */
static const char *option_tested(const char *line, bool in_cmake)
{
    if (in_cmake) {
        const char *name = text_capture(line, "(?i)\\A\\s*if\\s*\\(\\s*(\\w+)\\s*\\)");
        return name ? intern_format("-D%s=ON", name) : "";
    }
    const char *name =
        text_capture(line, "\\A\\s*(?|ifeq\\s*\\(\\$[({](\\w+)[)}]\\s*,\\s*\\w+\\s*\\)|ifdef\\s+(\\w+))");
    const char *value = text_capture(line, ",\\s*(\\w+)\\s*\\)");
    return name ? intern_format("%s=%s", name, value ? value : "1") : "";
}

static void add_macro(GArray *macros, GHashTable *seen, BuildMacro macro)
{
    if (g_hash_table_add(seen, (void *)macro.name))
        g_array_append_val(macros, macro);
}

static void add_flagged(const char *file, const char *code, GArray *macros, GHashTable *seen)
{
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    for (char **line = lines; *line; line++) {
        bool ends_branch = text_matches(*line, "(?i)\\A\\s*(else|endif)");
        if (ends_branch && options->len)
            g_ptr_array_set_size(options, (int)options->len - 1);
        if (text_matches(*line, "(?i)\\A\\s*(if(n?eq|n?def)?\\b|else)"))
            strings_add(options, option_tested(*line, is_cmake_file(file)), NULL);
        const char *option = options->len ? options->pdata[options->len - 1] : "";
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        text_capture_all(*line, "(?<![-\\w])(?:-[DU] ?|--define-macro[ =]|/D)([A-Za-z_]\\w*)", names);
        FOR_EACH (const char, name, names)
            add_macro(macros, seen, (BuildMacro){.name = name, .file = file, .option = *option ? option : NULL});
    }
}

/* Leaves "ROOT" of `ROOT="${TOP}/data"`, and of setuptools' `('ROOT', 'data')`. */
static const char *without_values(const GPtrArray *lists)
{
    const GRegex *value = pattern("=(\\\\?\"[^\"\\s][^\"\\n]*\"|[^\\s\"';,>]*)|,\\s*(['\"])[^'\"\\n]*\\2(?=\\s*\\))");
    g_autofree char *names = g_regex_replace_literal(value, strings_join(lists, "\n"), -1, 0, " ", 0, NULL);
    return intern(names);
}

void build_file_macros(const char *file, const char *text, GArray *macros)
{
    g_autofree char *code = g_regex_replace_literal(pattern("^[ \\t]*#.*"), text, -1, 0, "", 0, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    add_flagged(file, code, macros, seen);
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    text_capture_all(code, LIST_OF_DEFINITIONS, lists);
    const char *listed = without_values(lists);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    text_capture_all(listed, "(?<![-\\w${])([A-Za-z_]\\w*)", names);
    /* Where a variable gives the names, they are among its values. */
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    text_capture_all(listed, "(?<!\\w)\\$\\{(\\w+)", variables);
    text_capture_all(code, "-D[,'\"]? ?\\$[({](\\w+)", variables);
    text_capture_all(code, "\\$[({](\\w+):%=-D%", variables);
    FOR_EACH (const char, variable, variables) {
        g_autoptr(GPtrArray) values = g_ptr_array_new();
        text_capture_all(code, intern_format("(?|\\b%1$s\\s*[+:?]?=(.*)|(?:\\(|APPEND)\\s*%1$s\\s([^)]*))", variable),
                         values);
        text_capture_all(without_values(values), "(?<![-\\w${(])([A-Za-z_]\\w*)", names);
    }
    if (text_matches(code, "(?<![-\\w])-m(avx|arch=)"))
        strings_add(names, "__AVX__", "__AVX2__", "__AVX512F__", NULL);
    FOR_EACH (const char, name, names)
        if (!text_matches(name, "\\A(PRIVATE|PUBLIC|INTERFACE|None)\\z"))
            add_macro(macros, seen, (BuildMacro){.name = name, .file = file});
}

const char *build_file_layout_flag(const char *text)
{
    return text_capture(
        text,
        "^[^#\\n]*?(?<![-\\w])(-f(short-enums|short-wchar|pack-struct(=\\d+)?)|-m(no-)?align-double|-mms-bitfields|"
        "-mlong-double-\\d+)");
}

bool build_file_reaches(const char *file, const char *source)
{
    return path_is_within(source, path_folder(file)) ||
           !text_matches(path_name(file), "\\A(CMakeLists\\.txt|(GNU)?[Mm]akefile|meson\\.build|setup\\.py)\\z");
}

const char *build_files_suggestion(const GPtrArray *files, const GArray *macros, const char *source)
{
    /* A setup.py beside a CMakeLists.txt most often calls CMake. */
    static const struct {
        const char *name, *command, *folder_option;
    } tools[] = {
        {"CMakeLists.txt", "cmake", "-S "},
        {"meson.build", "meson", "setup build "},
        {"setup.py", "python3 setup.py", NULL},
        {"GNUmakefile", "make", "-C "},
        {"Makefile", "make", "-C "},
        {"makefile", "make", "-C "},
    };
    const char *file = NULL;
    size_t chosen = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        FOR_EACH (const char, each, files) {
            bool is_higher = !file || strlen(path_folder(each)) < strlen(path_folder(file));
            if (is_higher && (!source || path_is_within(source, path_folder(each))) &&
                g_str_equal(path_name(each), tools[i].name)) {
                file = each;
                chosen = i;
            }
        }
    }
    if (!file)
        return NULL;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    const char *folder = path_relative(path_folder(file)), *option = tools[chosen].folder_option;
    strings_add(words, tools[chosen].command, NULL);
    /* The user may paste it, and a folder's name is the repository's text. */
    if (option && !g_str_equal(folder, "."))
        strings_add(words, intern_format("%s%s", option, text_matches(folder, "\\A[-+\\w./]+\\z") ? folder : "FOLDER"),
                    NULL);
    FOR_EACH_VALUE (const BuildMacro, macro, macros)
        if (macro->file == file && text_matches(macro->option, "\\A(-D)?(\\w*(USE|WITH|ENABLE)_)?(GPU|CUDA)="))
            strings_add_once(words, macro->option);
    const char *command = strings_join(words, " ");
    return intern_format(strchr(command, ' ') ? "--build '%s'" : "--build %s", command);
}
