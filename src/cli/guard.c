#include "cli/guard.h"

#include "base/path.h"
#include "base/replace.h"
#include "side/flags.h"
#include "text/include_path.h"

#include <sys/stat.h>

#define SHADERS "glsl|vert|frag|comp|geom|tesc|tese|mesh|task|rgen|rchit|rahit|rmiss|rint|rcall|hlsl|hlsli|slang|metal"
#define OTHER_SOURCES "ptx|s|S|m|mm|f|f90|F90|cuf|py|rs|sh|cmake|mk|rsp"
#define BUILD_FILES "CMakeLists\\.txt|(GNU)?[Mm]akefile|meson\\.build|compile_commands\\.json"
#define SETTINGS_FILES "\\.kabicheck\\.yaml|\\.git(ignore|modules|attributes)?"

typedef struct {
    const char *option; /* "-o" */
    const char *noun;   /* "report" */
    const char *path;   /* as typed; NULL if the option is not given */
} Destination;

/* Under any name or link. Either may be NULL. */
static bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    if (!first || !second)
        return false;
    if (stat(first, &a) != 0 || stat(second, &b) != 0)
        return path_real(first) == path_real(second);
    return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool is_among(const char *path, const GPtrArray *files)
{
    FOR_EACH (const char, file, files)
        if (is_same_file(path, file))
            return true;
    return false;
}

/* What the command line or the configuration makes of the file, or NULL. */
static const char *role_in_settings(const Settings *settings, const Project *project, const char *path)
{
    const Config *config = settings->config;
    /* With --changed, a hook names every edited file, such as the baseline that is to be written again. */
    if (!settings->changed && is_among(path, settings->files))
        return "a file to check";
    if (is_same_file(path, settings->device_file) || is_among(path, settings->shaders))
        return "a file to check";
    if (is_among(path, settings->against))
        return "read by --against";
    if (is_same_file(path, settings->config_file) || (config && is_same_file(path, config->path)))
        return "the configuration";
    if ((config && is_among(path, config->responses)) || is_among(path, settings->responses))
        return "a response file";
    if (is_same_file(path, settings->database) || (project && is_same_file(path, project->database)))
        return "the compile database";
    return NULL;
}

static bool is_named_like_source(const char *path)
{
    return tree_is_code(path) || path_has_extension(path, SHADERS "|" OTHER_SOURCES) ||
           text_matches(path_name(path), "\\A(" BUILD_FILES "|" SETTINGS_FILES ")\\z");
}

/* Empty, or all zeros, as room that was reserved or a file that a crash left. */
static bool holds_nothing(GMappedFile *file)
{
    const char *bytes = g_mapped_file_get_contents(file);
    for (size_t i = 0; i < g_mapped_file_get_length(file); i++)
        if (bytes[i])
            return false;
    return true;
}

/* What the name or the start of an existing file shows it to be, or NULL. */
static const char *role_by_looks(const Settings *settings, const char *path)
{
    if (is_named_like_source(path) || is_named_like_source(path_real(path)))
        return "a source file";
    if (strstr(path_real(path), "/.git/"))
        return "one of git's own files";
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    if (!file || holds_nothing(file))
        return NULL;
    size_t length = MIN(g_mapped_file_get_length(file), 4096);
    g_autofree char *start = g_strndup(g_mapped_file_get_contents(file), length);
    if (strlen(start) < length)
        return "not a text file";
    if (g_str_has_prefix(start, "#!"))
        return "a script";
    /* Such as one that the compile database or another response file names. */
    if (text_matches(start, "\\A(\\xEF\\xBB\\xBF)?\\s*[\"']?(--?[A-Za-z]|@)"))
        return "a response file";
    FOR_EACH (const char, folder, settings->against)
        if (path_is_within(path_real(path), path_real(folder)) && text_matches(start, "\"verdict\"|^\\.version \\d"))
            return "read by --against";
    return NULL;
}

/* Follows every #include, whatever its condition. `seen` has the files that were searched already. */
static bool view_may_read(const View *view, const char *path, GHashTable *seen)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_copy(view->side->found_folders, NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    strings_add(pending, view->file, NULL);
    FOR_EACH (const char, flag, view->side->flags) {
        const char *forced = text_capture(flag, "\\A-i(?:nclude|macros)(/.*)");
        if (forced)
            strings_add(pending, forced, NULL);
        else if (flag_folder(flag))
            strings_add(folders, flag_folder(flag), NULL);
    }
    FOR_EACH (const char, file, pending) {
        if (!g_hash_table_add(seen, (void *)file))
            continue;
        if (is_same_file(path, file))
            return true;
        const Source *source = source_get(file);
        if (!source)
            continue;
        FOR_EACH_VALUE (const Directive, directive, source->directives) {
            IncludeName include = directive_includes(directive) ? include_name(directive->rest) : (IncludeName){0};
            if (include.name)
                strings_add(pending, include_file(include, path_folder(file), folders), NULL);
        }
    }
    return false;
}

/* A file of any name can be included, as in `#include "fields.txt"`. */
static bool is_included(const Plan *plan, const char *path)
{
    /* These are written again on every run, which should not have to read the whole project for that. */
    if (path_has_extension(path, "json|jsonl|sarif"))
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Unit, unit, plan->units)
        FOR_EACH (const View, view, unit->views)
            if (view_may_read(view, path, seen))
                return true;
    return false;
}

static const char *role_of(const Settings *settings, const Project *project, const Plan *plan, const char *path)
{
    const char *role = role_in_settings(settings, project, path);
    if (role || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return role;
    role = role_by_looks(settings, path);
    if (!role && is_included(plan, path))
        role = "included by a file to check";
    return role;
}

static bool refuse(const Destination *destination, const char *role, GError **error)
{
    return FAIL(error, "%s would overwrite '%s', which is %s; no %s was written", destination->option,
                destination->path, role, destination->noun);
}

bool guard_outputs(const Settings *settings, const Project *project, const Plan *plan, GError **error)
{
    const Destination baseline = {"--write-baseline", "baseline", settings->write_baseline};
    const Destination bundle = {"--probe-bundle", "bundle", settings->probe_bundle};
    const Destination report = {"-o", "report", settings->output};
    const Destination *const all[] = {&baseline, &bundle, &report};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        const char *path = all[i]->path;
        if (!path || (all[i] == &report && file_is_stream(path)))
            continue;
        const char *role = role_of(settings, project, plan, path);
        if (role)
            return refuse(all[i], role, error);
        if (all[i] != &baseline &&
            (is_same_file(path, settings->baseline) || is_same_file(path, settings->config->baseline)))
            return refuse(all[i], "the baseline", error);
        for (size_t j = 0; j < i; j++)
            if (is_same_file(path, all[j]->path))
                return refuse(all[i], intern_format("written by %s", all[j]->option), error);
        if (!file_can_be_replaced(path, error)) {
            g_prefix_error(error, "the %s was not saved: ", all[i]->noun);
            return false;
        }
    }
    return true;
}

static bool is_earlier_report(const char *path)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) &&
           text_matches(text, "\\A(\\z|::|\\[\\]|\\[\\s*\\{\\s*\"type\": \"issue\"|\\{\\s*\"\\$?schema\")");
}

bool guard_allows_early_report(const Settings *settings, const Project *project)
{
    const char *path = settings->output;
    if (!path || file_is_stream(path))
        return true;
    if (role_in_settings(settings, project, path) || is_same_file(path, settings->baseline) ||
        is_same_file(path, settings->write_baseline) || is_same_file(path, settings->probe_bundle))
        return false;
    return !path_exists(path) || (path_is_file(path) && !role_by_looks(settings, path) && is_earlier_report(path));
}
