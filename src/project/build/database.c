#include "project/build/database.h"

#include "base/path.h"
#include "project/build/find_cuda.h"
#include "project/build/words.h"

#include <glob.h>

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

/* Ours, which no other tool writes: see script.h. */
static void read_own_keys(const json_t *entry, Compilation *compilation)
{
    const json_t *targets = json_object_get(entry, "targets");
    const char *target = intern(json_string_value(json_array_get(targets, 0)));
    const char *unexpanded = json_get_text(entry, "unexpanded");
    if (target) {
        compilation->target = target;
        compilation->has_one_program = json_array_size(targets) == 1 && *target == '/' && path_is_program(target);
    }
    if (unexpanded)
        strings_add(
            compilation->warnings,
            intern_format("the flags that '%s' gives were left out, as only a shell can expand that", unexpanded),
            NULL);
}

static bool read_entry(Database *database, const json_t *entry, const Learnt *learnt, CommandReader *reader,
                       GError **error)
{
    const char *directory = json_get_text(entry, "directory"), *file = json_get_text(entry, "file");
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    if (!directory || !file)
        return FAIL(error, "it needs the strings \"directory\" and \"file\"");
    if (!command_of(entry, command, error))
        return false;
    const char *folder = path_from(path_folder(database->path), directory), *path = path_from(folder, file);
    if (learnt && !path_exists(path_real(path)) && path_exists(learnt_generated(learnt, path)))
        path = learnt_generated(learnt, path);
    g_autoptr(Compilation) compilation = compilation_new(path_real(path));
    if (!path_exists(compilation->file)) {
        strings_add_once(database->absent, compilation->file);
        return true;
    }
    if (!compilation_read(compilation, command, folder, reader, error))
        return false;
    read_own_keys(entry, compilation);
    if (compilation->languages)
        g_ptr_array_add(database->listed, g_steal_pointer(&compilation));
    else if (path_is_source(compilation->file))
        strings_add_once(database->foreign, compilation->file);
    return true;
}

json_t *database_load(const char *path, GError **error)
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

void database_clear(Database *database)
{
    g_clear_pointer(&database->listed, g_ptr_array_unref);
    g_clear_pointer(&database->absent, g_ptr_array_unref);
    g_clear_pointer(&database->foreign, g_ptr_array_unref);
}

void database_reset(Database *database)
{
    database_clear(database);
    *database = (Database){.listed = g_ptr_array_new_with_free_func((GDestroyNotify)compilation_free),
                           .absent = g_ptr_array_new(),
                           .foreign = g_ptr_array_new()};
}

bool database_read(Database *database, const char *path, const Learnt *learnt, const Trust *trust, GError **error)
{
    database_reset(database);
    bool is_file = g_file_test(path, G_FILE_TEST_IS_REGULAR) || path_has_extension(path, "json");
    database->path = path_real(is_file ? path : path_join(path, DATABASE_NAME));
    const char *name = learnt ? learnt->option : path_relative(database->path);
    g_autoptr(json_t) entries = database_load(database->path, error);
    if (!entries)
        return false;
    find_cuda_list_commands(path_folder(database->path), entries);
    g_auto(CommandReader) reader = command_reader_new(trust);
    size_t index = 0;
    const json_t *entry = NULL;
    json_array_foreach (entries, index, entry) {
        if (!read_entry(database, entry, learnt, &reader, error)) {
            g_prefix_error(error, "%s: entry %zu: ", name, index + 1);
            return false;
        }
    }
    return !json_array_size(entries) || database->listed->len ||
           FAIL(error, "%s names no source that exists; was it made in another place? Make it again, or remove it",
                name);
}
