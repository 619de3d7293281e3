#include "project/build/database.h"

#include "base/json.h"
#include "base/path.h"
#include "project/build/words.h"

#include <glob.h>

#define DATABASE_NAME "compile_commands.json"

const char *database_find(const char *root)
{
    static const char *const places[] = {".", "build", "{build*,cmake-build-*,_build,out,build/*,out/build/*}"};
    g_autofree char *literal = g_regex_replace(pattern("[][*?{}\\\\]"), root, -1, 0, "\\\\\\0", 0, NULL);
    const char *path = NULL;
    for (size_t i = 0; !path && i < G_N_ELEMENTS(places); i++) {
        glob_t found = {0};
        if (glob(intern_format("%s/%s/" DATABASE_NAME, literal, places[i]), GLOB_BRACE, NULL, &found) == 0 &&
            path_exists(found.gl_pathv[0]))
            path = path_real(found.gl_pathv[0]);
        globfree(&found);
    }
    return path;
}

static bool command_of(const json_t *entry, GPtrArray *command, GError **error)
{
    const json_t *arguments = json_object_get(entry, "arguments"), *argument = NULL;
    size_t index = 0;
    json_array_foreach (arguments, index, argument) {
        if (!json_is_string(argument))
            return FAIL(error, "\"arguments\" must hold strings");
        strings_add(command, json_string_value(argument), NULL);
    }
    if (!command->len && !words_split(command, json_get_text(entry, "command"), error))
        return false;
    return command->len > 1 ||
           FAIL(error,
                "it needs a compiler and its arguments: as a list in \"arguments\", or as a string in \"command\"");
}

static bool read_entry(const json_t *entry, const char *base, const Trust *trust, GPtrArray *compilations,
                       GError **error)
{
    const char *directory = json_get_text(entry, "directory"), *file = json_get_text(entry, "file");
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    if (!directory || !file)
        return FAIL(error, "it needs the strings \"directory\" and \"file\"");
    if (!command_of(entry, command, error))
        return false;
    const char *folder = path_from(base, directory);
    g_autoptr(Compilation) compilation = compilation_new(path_real(path_from(folder, file)));
    if (!path_exists(compilation->file))
        return true;
    if (!compilation_read(compilation, command, folder, trust, error))
        return false;
    if (compilation->languages)
        g_ptr_array_add(compilations, g_steal_pointer(&compilation));
    return true;
}

static json_t *load(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    size_t length = 0;
    file_watch(path);
    if (!path_is_file(path)) {
        (void)FAIL(error, "there is no '%s'; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                   path_relative(path));
        return NULL;
    }
    if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    size_t mark = g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
    json_error_t fault;
    g_autoptr(json_t) entries = json_loadb(text + mark, length - mark, JSON_DECODE_ANY, &fault);
    if (!entries)
        (void)FAIL(error, "%s:%d: not JSON in UTF-8: %s", path_relative(path), MAX(fault.line, 1), fault.text);
    else if (!json_is_array(entries))
        (void)FAIL(error, "%s: a compile database is a list of entries", path_relative(path));
    return json_is_array(entries) ? g_steal_pointer(&entries) : NULL;
}

const char *database_read(const char *path, const Trust *trust, GPtrArray *compilations, GError **error)
{
    path = path_real(g_file_test(path, G_FILE_TEST_IS_REGULAR) || path_has_extension(path, "json")
                         ? path
                         : path_join(path, DATABASE_NAME));
    g_autoptr(json_t) entries = load(path, error);
    size_t index = 0;
    const json_t *entry = NULL;
    json_array_foreach (entries, index, entry) {
        if (!read_entry(entry, path_folder(path), trust, compilations, error)) {
            g_prefix_error(error, "%s: entry %zu: ", path_relative(path), index + 1);
            return NULL;
        }
    }
    if (json_array_size(entries) && !compilations->len) {
        (void)FAIL(error, "%s names no source that exists; was it made in another place? Make it again, or remove it",
                   path_relative(path));
        return NULL;
    }
    return entries ? path : NULL;
}
